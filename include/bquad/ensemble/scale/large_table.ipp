#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/members/family.hpp>
#include <bquad/ensemble/scale/large_table.hpp>
#include <bquad/ensemble/search/pace.hpp>
#include <cmath>
#include <memory>
#include <string>
#include <utility>

namespace bquad::detail {

/// Whether two costly members differ only in their kernels or their maps.
inline bool are_alike(const Member& a, const Member& b) {
  return a.has_cubic_cost() && b.has_cubic_cost() &&
         a.hypothesis.warp.logarithmic == b.hypothesis.warp.logarithmic &&
         a.hypothesis.plateau == b.hypothesis.plateau;
}

inline bool is_noise_limited(const Member& member) {
  const FitSummary fit = member.process()->summary().fit;
  return fit.noise_variance > tuning::noise_limited_share * square(fit.leave_one_out_rmse);
}

/// On those of at most so many rows that are not in its subset.
inline Answer tested_on_other_rows(Answer answer, const Observations& all, Index most) {
  std::vector<Index> others = all.rows_at_most(most, 0);
  const std::vector<Index> places = places_among(answer.member->subset->rows, all.size());
  std::erase_if(others, [&](Index row) { return places[row] >= 0; });
  if (!others.empty()) {
    const Observations unseen = all.rows(others);
    allow_for_errors(answer, (answer.member->mean_at(unseen.x) - unseen.y).cwiseAbs2().mean());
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
            const Settings& settings)
      : all_(all),
        question_(question),
        settings_(settings),
        whole_(random_rows(all, all.size(), settings.fit.seed)),
        most_exact_(random_rows(all, tuning::exact_rows, settings.fit.seed)),
        auxiliary_(auxiliary_among(first_fits, whole_)) {}

  [[nodiscard]] Index count_alike(const Member& member) const {
    return std::count_if(answers_.begin(), answers_.end(),
                         [&](const Answer& other) { return are_alike(*other.member, member); });
  }

  void keep(Answer answer) { answers_.push_back(std::move(answer)); }

  /// It takes from `start` to `end` of the progress.
  void extend(Answer first, double start, double end) {
    // A low-rank solver reports only on the first of its two passes.
    const Settings paced = paced_between(settings_, start, (start + end) / 2);
    report(paced.fit.progress, "adding rows", 0.0);
    const SharedMember member = first.member;
    const bool costly = member->has_cubic_cost();
    const bool past_exact = all_.size() > tuning::exact_rows && !member->plateau;
    const bool noisy = costly && is_noise_limited(*member);
    std::vector<Answer> choices;
    if (past_exact && (!costly || (count_alike(*member) == 0 &&
                                   (noisy || all_.size() > tuning::low_rank_rows)))) {
      try_on(whole_, member->is_linear() ? Solver::low_rank : Solver::low_rank_anywhere, member,
             paced, choices);
    }
    if (!past_exact || (costly && !noisy)) {
      with_threads_at_hand([&] { try_on(most_exact_, Solver::exact, member, paced, choices); });
    }
    keep(choices.empty() ? tested_on_other_rows(std::move(first), all_, all_.size())
                         : Average(std::move(choices)).answers().front());
  }

  [[nodiscard]] std::vector<Answer> answers() && { return std::move(answers_); }

 private:
  void try_on(const std::shared_ptr<const Subset>& subset, Solver solver, const SharedMember& first,
              const Settings& settings, std::vector<Answer>& choices) {
    Member member = unfitted(first->hypothesis, subset, answers_);
    member.solver = solver;
    member.control = member.control ? member.control : first->control;
    if (solver != Solver::exact) {
      member.on_subset = first;
    } else if (SharedPrior revised = member.hypothesis.prior->revised_for(member.warped_rows())) {
      member.hypothesis.prior = std::move(revised);
    }
    if (!first->has_cubic_cost() && !first->plateau) {  // which is given every row
      member.auxiliary = auxiliary_;
    }
    std::optional<Advice> refusal;
    if (auto answer = try_member(std::move(member), question_, settings, refusal)) {
      choices.push_back(tested_on_other_rows(std::move(*answer), all_, all_.size()));
    }
  }

  const Observations& all_;
  Question& question_;
  const Settings& settings_;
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
                                                const Settings& settings) {
  Extension extension(first_fits, all, question, settings);
  const Average average = tested_on_the_rest(std::move(first_fits), all);
  const bool exact = average.answers().front().estimate.sd < tuning::least_sd;
  std::vector<Index> order = every_row(average.size());
  // The unwarped come first, as they serve the others as control variates.
  std::stable_partition(order.begin(), order.end(),
                        [&](Index place) { return average.answers()[place].member->is_linear(); });

  // The heaviest members are those that take the time.
  const Vector costs = average.dissent_weights();
  for (double done = 0; const Index place : order) {
    const double start = std::exchange(done, std::min(done + costs[place], 1.0));
    const Answer& first = average.answers()[place];
    const auto earlier_kernels =
        std::count_if(average.answers().begin(), average.answers().begin() + place,
                      [](const Answer& other) { return other.member->has_cubic_cost(); });
    const bool is_third = first.member->has_cubic_cost() && earlier_kernels >= 2;
    const bool matters = average.weights()[place] >= (is_third ? tuning::least_weight_of_third
                                                               : tuning::least_weight_to_extend);
    const bool serves = place == average.leading_kernel();
    if (exact && serves && !matters) {
      extension.keep(tested_on_other_rows(first, all, all.size()));
    } else if ((matters || serves) && extension.count_alike(*first.member) < tuning::most_alike) {
      extension.extend(first, start, done);
    }
  }
  return std::move(extension).answers();
}

BQUAD_INLINE std::vector<Answer> extend_trends(const std::vector<Answer>& first_fits,
                                               const Observations& all, Question& question,
                                               const Settings& settings) {
  Extension extension(first_fits, all, question, settings);
  const Average average = tested_on_the_rest(first_fits, all);
  for (Index count = 0; const Answer& first : average.answers()) {
    if (!first.member->has_cubic_cost() && !first.member->plateau &&
        ++count <= tuning::most_alike) {
      extension.extend(first, 0, 0);
    }
  }
  return std::move(extension).answers();
}

}  // namespace bquad::detail
