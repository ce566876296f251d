#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/scale/large_table.hpp>
#include <bquad/ensemble/scale/solvers.hpp>
#include <bquad/ensemble/search/pace.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/empirical.hpp>
#include <cmath>
#include <memory>
#include <string>
#include <utility>
#include <variant>

namespace bquad::detail {

/// Whether two hypotheses differ only in their kernels or their maps.
inline bool are_alike(const Hypothesis& a, const Hypothesis& b) {
  return a.kernel() != nullptr && b.kernel() != nullptr &&
         a.warp.logarithmic == b.warp.logarithmic && a.plateau == b.plateau;
}

inline bool is_noise_limited(const Member& member) {
  const FitSummary fit = member.process->summary().fit;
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

/// Halves the rows across their longest side, in lengthscales, until each part is small.
inline void add_blocks(const Observations& data, const Vector& lengthscales,
                       std::vector<Observations>& blocks) {
  if (next_stage_size(tuning::nugget_block_rows, data.size()) == data.size() ||
      lengthscales.size() == 0) {
    blocks.push_back(data);
    return;
  }
  Index axis = 0;
  column_spreads(data.x).cwiseQuotient(lengthscales).maxCoeff(&axis);
  const std::vector<Index> order = ascending_order(data.x.col(axis));
  const auto middle = order.begin() + data.size() / 2;
  add_blocks(data.rows({order.begin(), middle}), lengthscales, blocks);
  add_blocks(data.rows({middle, order.end()}), lengthscales, blocks);
}

/// More rows may show misfit that the searched ones did not.
inline void raise_nugget(Member& member) {
  Hyperparameters& found = std::get<Hyperparameters>(member.hypothesis.prior);
  std::vector<Observations> blocks;
  add_blocks(member.warped_rows(), lengthscales_of(found.kernel), blocks);
  const auto loss_at = [&](double log_nugget) {
    Vector losses(std::ssize(blocks));
    parallel_for(losses.size(), parallel_work, [&](Index block) {
      losses[block] = exact_likelihood(found.kernel, log_nugget, blocks[block], nullptr);
    });
    return losses.sum();
  };
  for (double loss = loss_at(found.log_nugget); found.log_nugget < 0;
       found.log_nugget += tuning::log_nugget_step) {
    const double next = loss_at(found.log_nugget + tuning::log_nugget_step);
    if (is_finite(loss) && next >= loss) {
      break;
    }
    loss = next;
  }
}

/// The surest kernel of the values themselves; null if there is none.
inline std::shared_ptr<const Witness> witness_among(const std::vector<Answer>& pilots,
                                                    const Observations& all) {
  const Answer* best = nullptr;
  for (const Answer& pilot : pilots) {
    const Hypothesis& hypothesis = pilot.member->hypothesis;
    if (hypothesis.kernel() != nullptr && hypothesis.is_unwarped() &&
        (best == nullptr || pilot.estimate.sd < best->estimate.sd)) {
      best = &pilot;
    }
  }
  return best == nullptr ? nullptr
                         : std::make_shared<const Witness>(
                               Witness{best->member, all.y - best->member->mean_at(all.x)});
}

class Extension {
 public:
  Extension(const std::vector<Answer>& pilots, const Observations& all, Question& question,
            const Settings& settings)
      : witness_([pilots, &all] { return witness_among(pilots, all); }),
        all_(all),
        question_(question),
        settings_(settings),
        whole_(random_rows(all, all.size(), settings.fit.seed)),
        most_exact_(random_rows(all, tuning::exact_rows, settings.fit.seed)) {}

  [[nodiscard]] Index count_alike(const Hypothesis& hypothesis) const {
    return std::count_if(answers_.begin(), answers_.end(), [&](const Answer& other) {
      return are_alike(other.member->hypothesis, hypothesis);
    });
  }

  void keep(Answer pilot) { answers_.push_back(std::move(pilot)); }

  /// It takes from `start` to `end` of the progress.
  void extend(Answer pilot, double start, double end) {
    // A low-rank solver reports only on the first of its two passes.
    const Settings paced = paced_between(settings_, start, (start + end) / 2);
    report(paced.fit.progress, "adding rows", 0.0);
    const std::shared_ptr<const Member> member = pilot.member;
    const Hypothesis& hypothesis = member->hypothesis;
    const bool has_kernel = hypothesis.kernel() != nullptr;
    const bool past_exact = all_.size() > tuning::exact_rows && !hypothesis.plateau;
    const bool noisy = has_kernel && is_noise_limited(*member);
    const bool low_rank =
        past_exact && (!has_kernel || (count_alike(hypothesis) == 0 &&
                                       (noisy || all_.size() > tuning::low_rank_rows)));
    std::vector<Answer> choices;
    if (low_rank) {
      try_on(whole_, Solver::low_rank, member, paced, choices);
    }
    if (!past_exact || (has_kernel && !noisy)) {
      with_threads_at_hand([&] { try_on(most_exact_, Solver::exact, member, paced, choices); });
    }
    keep(choices.empty() ? tested_on_other_rows(std::move(pilot), all_, all_.size())
                         : Average(std::move(choices)).answers().front());
  }

  [[nodiscard]] std::vector<Answer> answers() && { return std::move(answers_); }

 private:
  void try_on(const std::shared_ptr<const Subset>& subset, Solver solver,
              const std::shared_ptr<const Member>& pilot, const Settings& settings,
              std::vector<Answer>& choices) {
    Member member = unfitted(pilot->hypothesis, subset, answers_);
    member.control = member.control ? member.control : pilot->control;
    if (solver == Solver::low_rank) {
      member.pilot = pilot;
    } else if (member.hypothesis.kernel() != nullptr) {
      raise_nugget(member);
    }
    if (member.hypothesis.kernel() == nullptr && !member.hypothesis.plateau) {
      member.witness = witness_();
    }
    std::optional<Advice> refusal;

    if (auto answer = try_member(std::move(member), solver, question_, settings, refusal)) {
      choices.push_back(tested_on_other_rows(std::move(*answer), all_, all_.size()));
    }
  }

  Lazy<std::shared_ptr<const Witness>> witness_;
  const Observations& all_;
  Question& question_;
  const Settings& settings_;
  std::shared_ptr<const Subset> whole_;
  std::shared_ptr<const Subset> most_exact_;
  std::vector<Answer> answers_;
};

BQUAD_INLINE void allow_for_errors(Answer& answer, double mean_square_error) {
  // The residual rule, with equal weights.
  const auto rows = static_cast<double>(answer.member->subset->data.size());
  answer.estimate.sd = std::max(answer.estimate.sd, std::sqrt(mean_square_error / rows));
}

BQUAD_INLINE Average tested_pilots(std::vector<Answer> pilots, const Observations& all) {
  for (Answer& pilot : pilots) {
    pilot = tested_on_other_rows(std::move(pilot), all, tuning::summary_rows);
  }
  return Average(std::move(pilots));
}

BQUAD_INLINE std::vector<Answer> extend_members(std::vector<Answer> pilots, const Observations& all,
                                                Question& question, const Settings& settings) {
  Extension extension(pilots, all, question, settings);
  const Average average = tested_pilots(std::move(pilots), all);
  const bool exact = average.answers().front().estimate.sd < tuning::least_sd;
  std::vector<Index> order = every_row(average.size());
  // The unwarped come first, as they serve the others as control variates.
  std::stable_partition(order.begin(), order.end(), [&](Index place) {
    return average.answers()[place].member->hypothesis.is_unwarped();
  });

  // The heaviest members are those that take the time.
  const Vector costs = average.dissent_weights();
  for (double done = 0; const Index place : order) {
    const double start = std::exchange(done, std::min(done + costs[place], 1.0));
    const Answer& pilot = average.answers()[place];
    const Hypothesis& hypothesis = pilot.member->hypothesis;
    const auto earlier_kernels = std::count_if(
        average.answers().begin(), average.answers().begin() + place,
        [](const Answer& other) { return other.member->hypothesis.kernel() != nullptr; });
    const bool is_third = hypothesis.kernel() != nullptr && earlier_kernels >= 2;
    const bool matters = average.weights()[place] >= (is_third ? tuning::least_weight_of_third
                                                               : tuning::least_weight_to_extend);
    const bool serves = place == average.leading_kernel();
    if (exact && serves && !matters) {
      extension.keep(tested_on_other_rows(pilot, all, all.size()));
    } else if ((matters || serves) && extension.count_alike(hypothesis) < tuning::most_alike) {
      extension.extend(pilot, start, done);
    }
  }
  return std::move(extension).answers();
}

BQUAD_INLINE std::vector<Answer> extend_trends(const std::vector<Answer>& pilots,
                                               const Observations& all, Question& question,
                                               const Settings& settings) {
  Extension extension(pilots, all, question, settings);
  const Average average = tested_pilots(pilots, all);
  for (Index count = 0; const Answer& pilot : average.answers()) {
    const Hypothesis& hypothesis = pilot.member->hypothesis;
    if (hypothesis.kernel() == nullptr && !hypothesis.plateau && ++count <= tuning::most_alike) {
      extension.extend(pilot, 0, 0);
    }
  }
  return std::move(extension).answers();
}

}  // namespace bquad::detail
