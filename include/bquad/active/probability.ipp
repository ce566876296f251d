#pragma once

#include <algorithm>
#include <bquad/active/constants.hpp>
#include <bquad/active/probability.hpp>
#include <bquad/active/probability/search.hpp>
#include <bquad/active/run.hpp>
#include <bquad/analysis/output/statistic.hpp>
#include <bquad/core/shared.hpp>

namespace bquad {

BQUAD_INLINE Box detail::limits_of(const Numbers& lower, const Numbers& upper) {
  const Index outputs = std::max(lower.values().size(), upper.values().size());
  Box limits{broadcast("lower", lower.values(), outputs),
             broadcast("upper", upper.values(), outputs)};
  Index finite = 0;
  for (Index j = 0; j < outputs; ++j) {
    require(limits.lower[j] < limits.upper[j], "lower is ", limits.lower[j], " and upper is ",
            limits.upper[j], " for output ", j, ", but lower must be less than upper");
    finite += (is_finite(limits.lower[j]) ? 1 : 0) + (is_finite(limits.upper[j]) ? 1 : 0);
  }
  require(finite >= 1 && finite <= planning::most_limits, "lower and upper have ", finite,
          " finite limits, but must have from 1 to ", planning::most_limits);
  return limits;
}

BQUAD_INLINE Box detail::limits_of(ThresholdSide side, double threshold) {
  require_finite("threshold", threshold);
  return side == ThresholdSide::below ? limits_of(threshold, infinity)
                                      : limits_of(-infinity, threshold);
}

BQUAD_INLINE ProbabilityPlanner::ProbabilityPlanner(const Box& limits, detail::AnyMeasure measure,
                                                    const ProbabilityOptions& options)
    : BasicPlanner(measure, options.seed, limits.lower.size(), detail::AlsoTakes::nan) {
  detail::require_probability_measure("a probability", measure);
  search_ = detail::shared_new<const detail::LimitSearch>(limits, std::move(measure), options.seed);
}

BQUAD_INLINE Matrix ProbabilityPlanner::propose(Index count) {
  detail::require_batch(count);
  return search_->next_points(ledger(), count);
}

BQUAD_INLINE void ProbabilityPlanner::learn(Index told, Index /*failed*/) {
  if (told > 0) {
    search_ = detail::shared_new<const detail::LimitSearch>(
        search_->with(x().bottomRows(told), evaluations().outputs.bottomRows(told)));
  }
}

BQUAD_INLINE bool ProbabilityPlanner::can_estimate() const { return search_->can_estimate(); }

BQUAD_INLINE bool ProbabilityPlanner::has_probed() const { return search_->has_probed(ledger()); }

BQUAD_INLINE bool ProbabilityPlanner::is_remote(const Vector& point) const {
  return search_->is_remote(point);
}

BQUAD_INLINE Quantity ProbabilityPlanner::estimate() const {
  return search_->estimate(std::nullopt, ledger().failed.rows());
}

BQUAD_INLINE std::vector<Quantity> ProbabilityPlanner::limits() const {
  std::vector<Quantity> chances;
  for (Index output = 0; output < evaluations().outputs.cols(); ++output) {
    chances.push_back(search_->estimate(output, ledger().failed.rows()));
  }
  return chances;
}

BQUAD_INLINE std::optional<Standing> ProbabilityPlanner::standing() const {
  if (!can_estimate()) {
    return std::nullopt;
  }
  const Quantity chance = estimate();
  return standing_of(chance.value, chance.interval(0.95), chance.warnings);
}

BQUAD_INLINE ActiveQuantity detail::find_probability(const Function& f, const Box& limits,
                                                     const AnyMeasure& measure,
                                                     const ActiveOptions& options) {
  ProbabilityPlanner planner(limits, measure, {.seed = options.seed});
  Schedule schedule(options, measure.dimension, measure.dimension + 2);
  // One point at a time at first, when each teaches most.
  schedule.batch = [first = first_limit_points(measure.dimension)](Index runs) {
    return std::max({first - runs, runs / planning::limit_batch_growth, Index{1}});
  };
  return run_planner(planner, f, options, schedule, [&] {
    return ActiveQuantity{planner.estimate(), {}, {}, planner.limits()};
  });
}

}  // namespace bquad
