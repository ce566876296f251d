#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/members/family.hpp>
#include <bquad/ensemble/scale/large_table.hpp>
#include <bquad/ensemble/search/pace.hpp>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

namespace bquad::detail {

/// Whether two costly members differ only in their kernels or their maps.
inline bool are_alike(const Member& a, const Member& b) {
  return a.has_cubic_cost() && b.has_cubic_cost() &&
         a.hypothesis.warp.logarithmic == b.hypothesis.warp.logarithmic &&
         a.hypothesis.plateau == b.hypothesis.plateau;
}

inline double held_out_rmse(const Answer& answer) {
  return answer.member->process()->summary().fit.leave_one_out_rmse;
}

inline bool is_noise_limited(const Answer& answer) {
  return answer.member->process()->summary().fit.noise_variance >
         tuning::noise_limited_share * square(held_out_rmse(answer));
}

/// On those of at most so many rows that are not in its subset.
inline Answer tested_on_other_rows(Answer answer, const Observations& all, Index most) {
  std::vector<Index> others = all.rows_at_most(most, 0);
  const std::vector<Index> places = places_among(answer.member->subset->rows, all.size());
  std::erase_if(others, [&](Index row) { return places[row] >= 0; });
  if (!others.empty()) {
    const Observations unseen = all.rows(others);
    allow_for_errors(answer, square(root_mean_square(answer.member->mean_at(unseen.x) - unseen.y)));
  }
  return answer;
}

/// The surest costly member of the values themselves, if there is one.
inline std::optional<Auxiliary> auxiliary_among(const std::vector<Answer>& answers,
                                                const std::shared_ptr<const Subset>& rows) {
  const Answer* best = nullptr;
  for (const Answer& answer : answers) {
    if (answer.member->has_cubic_cost() && answer.member->is_linear() &&
        (best == nullptr || answer.estimate.sd < best->estimate.sd)) {
      best = &answer;
    }
  }
  return best == nullptr ? std::nullopt : std::optional(Auxiliary(best->member, rows));
}

class Extension {
 public:
  Extension(const std::vector<Answer>& first_fits, const Observations& all, Question& question,
            const Settings& settings, double streamed_sd)
      : all_(all),
        question_(question),
        settings_(settings),
        streamed_sd_(streamed_sd),
        whole_(random_rows(all, all.size(), settings.fit.seed)),
        most_exact_(random_rows(all, tuning::exact_rows, settings.fit.seed)),
        auxiliary_(auxiliary_among(first_fits, whole_)) {}

  [[nodiscard]] bool is_past_exact(const Member& member) const {
    return all_.size() > tuning::exact_rows && !member.plateau;
  }

  /// Whether enough that are like it have been extended, or it could not catch up with them.
  [[nodiscard]] bool is_needless(const Answer& first) const {
    const Member& member = *first.member;
    double rival_sd = tuning::slow_gain * streamed_sd_;  // which is only a forecast
    Index alike = 0;
    for (const Answer& other : answers_) {
      rival_sd = std::min(rival_sd, tuning::hopeless_sd * other.estimate.sd);
      alike += are_alike(*other.member, member) ? 1 : 0;
    }
    return member.has_cubic_cost() ? alike >= (is_past_exact(member) ? 1 : tuning::most_alike)
                                   : is_past_exact(member) && averaged_sd(first) > rival_sd;
  }

  void keep(Answer answer) { answers_.push_back(std::move(answer)); }

  /// It takes from `start` to `end` of the progress.
  void extend(Answer first, double start, double end) {
    // A solver reports on only the first half of its work.
    const Settings paced = paced_between(settings_, start, (start + end) / 2);
    report(paced.fit.progress, "adding rows", 0.0);
    const bool past_exact = is_past_exact(*first.member);
    Member member = unfitted(first.member->hypothesis, past_exact ? whole_ : most_exact_, answers_);
    member.control = member.control ? member.control : first.member->control;
    member.on_subset = past_exact ? first.member : nullptr;
    std::optional<Answer> answer;
    with_threads_at_hand([&] {
      if (member.has_cubic_cost()) {
        answer = extend_kernel(member, first, paced);
      } else {
        member.auxiliary = first.member->plateau ? std::nullopt : auxiliary_;
        answer = attempt(member, paced);
      }
    });
    if (answer || !is_finite(streamed_sd_)) {
      keep(tested_on_other_rows(answer.value_or(first), all_, all_.size()));
    }
  }

  [[nodiscard]] std::vector<Answer> answers() && { return std::move(answers_); }

 private:
  /// What its sd would be on all the rows, if they only averaged its errors out.
  [[nodiscard]] double averaged_sd(const Answer& first) const {
    return first.estimate.sd * std::sqrt(static_cast<double>(first.member->subset->data.size()) /
                                         static_cast<double>(all_.size()));
  }

  std::optional<Answer> attempt(const Member& member, const Settings& settings) {
    std::optional<Advice> refusal;
    return try_member(member, question_, settings, refusal);
  }

  /// Neighbourhoods follow detail, and a low-rank solver averages noise over the whole range.
  std::optional<Answer> extend_kernel(Member member, const Answer& first,
                                      const Settings& settings) {
    const SharedPrior prior = member.hypothesis.prior;
    const SharedPrior revised = prior->revised_for(member.warped_rows(), settings);
    member.hypothesis.prior = revised ? revised : prior;
    if (!is_past_exact(*first.member)) {
      return attempt(member, settings);
    }
    std::optional<Answer> local;
    if (revised || !is_noise_limited(first)) {
      member.solver = Solver::vecchia;
      local = attempt(member, settings);
    }
    if (is_finite(streamed_sd_) ||
        (local &&
         square(local->estimate.sd) - square(local->estimate.numerical_error) <
             square(tuning::slow_gain * averaged_sd(first)) &&
         held_out_rmse(*local) < tuning::unhelped_error * held_out_rmse(first))) {
      return local;
    }
    member.hypothesis.prior = prior;
    member.solver = Solver::low_rank;
    const std::optional<Answer> global = attempt(member, settings);
    const auto doubt = [](const std::optional<Answer>& answer) {
      return answer ? answer->estimate.sd * held_out_rmse(*answer) : infinity;
    };
    return doubt(local) < doubt(global) ? local : global;
  }

  const Observations& all_;
  Question& question_;
  const Settings& settings_;
  double streamed_sd_;
  std::shared_ptr<const Subset> whole_;
  std::shared_ptr<const Subset> most_exact_;
  std::optional<Auxiliary> auxiliary_;
  std::vector<Answer> answers_;
};

BQUAD_INLINE void allow_for_errors(Answer& answer, double mean_square_error) {
  // The residual rule, with equal weights.
  const auto rows = static_cast<double>(answer.member->subset->data.size());
  answer.estimate.sd = std::max(answer.estimate.sd, std::sqrt(mean_square_error / rows));
}

BQUAD_INLINE Average tested_on_the_rest(std::vector<Answer> first_fits, const Observations& all) {
  for (Answer& first : first_fits) {
    first = tested_on_other_rows(std::move(first), all, tuning::summary_rows);
  }
  return Average(std::move(first_fits));
}

BQUAD_INLINE std::vector<Answer> extend_members(std::vector<Answer> first_fits,
                                                const Observations& all, Question& question,
                                                const Settings& settings, double streamed_sd) {
  Extension extension(first_fits, all, question, settings, streamed_sd);
  const Average average = tested_on_the_rest(std::move(first_fits), all);
  const std::vector<Answer>& firsts = average.answers();
  const bool exact = firsts.front().estimate.sd < tuning::least_sd;
  std::vector<Index> order = every_row(average.size());
  // The unwarped come first, as they serve the others as control variates. But on many rows the
  // kernels gain most, and show which trends are worth their cost.
  sort_by(order, [&](Index place) {
    const Member& member = *firsts[place].member;
    return (member.has_cubic_cost() && extension.is_past_exact(member) ? 0 : 2) +
           (member.is_linear() ? 0 : 1);
  });

  // The heaviest members are those that take the time.
  const Vector costs = average.dissent_weights();
  for (double done = 0; const Index place : order) {
    const double start = std::exchange(done, std::min(done + costs[place], 1.0));
    const Answer& first = firsts[place];
    const auto earlier_kernels =
        std::count_if(firsts.begin(), firsts.begin() + place,
                      [](const Answer& other) { return other.member->has_cubic_cost(); });
    const bool is_third = first.member->has_cubic_cost() &&
                          earlier_kernels >= (extension.is_past_exact(*first.member) ? 1 : 2);
    const bool matters = average.weights()[place] >= (is_third ? tuning::least_weight_of_third
                                                               : tuning::least_weight_to_extend);
    const bool serves = place == average.leading_kernel();
    if (exact && serves && !matters) {
      extension.keep(tested_on_other_rows(first, all, all.size()));
    } else if ((matters || serves) && !extension.is_needless(first)) {
      extension.extend(first, start, done);
    }
  }
  return std::move(extension).answers();
}

}  // namespace bquad::detail
