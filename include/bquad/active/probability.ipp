#pragma once

#include <algorithm>
#include <bquad/active/probability.hpp>
#include <bquad/active/rare/event.hpp>
#include <bquad/active/rare/probes.hpp>
#include <bquad/active/run.hpp>
#include <bquad/analysis/output/statistic.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <cmath>

namespace bquad {
namespace detail {

/// The Sobol points that come before any choice by a model.
inline Index first_limit_points(Index dimension) {
  return std::min(2 * dimension + 8, dimension + 10);
}

/// They are spread to about 3 sds from the centre, where a rare event begins to show.
inline double first_limit_spread(Index dimension) {
  return std::max(3 / std::sqrt(static_cast<double>(dimension)), 1.0);
}

}  // namespace detail

BQUAD_INLINE ProbabilityPlanner::ProbabilityPlanner(ThresholdSide side, double threshold,
                                                    detail::AnyMeasure measure,
                                                    const ProbabilityOptions& options)
    : side_(side),
      threshold_(detail::require_finite("threshold", threshold)),
      seed_(options.seed),
      ledger_(measure.dimension) {
  detail::require_probability_measure("a probability", measure);
  measure_ = std::make_shared<const detail::StandardMeasure>(std::move(measure));
}

BQUAD_INLINE Vector ProbabilityPlanner::margins_of(const Vector& values) const {
  // Halves, so that the difference cannot overflow.
  return (side_ == ThresholdSide::below ? 1.0 : -1.0) * (values.array() / 2 - threshold_ / 2);
}

BQUAD_INLINE Matrix ProbabilityPlanner::ask(Index count) {
  detail::require_batch(count);
  const Index dimension = measure_->dimension();
  const Matrix taken = ledger_.taken();
  const bool has_model = y().size() >= dimension + 2 && y().minCoeff() < y().maxCoeff();
  const Index spread =
      has_model ? std::clamp(detail::first_limit_points(dimension) - taken.rows(), Index{0}, count)
                : count;
  Matrix points = measure_->fresh_points(measure_->from_user(taken), spread,
                                         detail::first_limit_spread(dimension), seed_);
  if (spread < count) {
    // Probes wait until the known limit is roughly placed, since their radius follows from it.
    constexpr double rough_error = 0.2;
    const detail::LimitState& limit = *limit_();
    // They must not use up the runs before one has crossed it.
    const Vector margins = margins_of(y());
    const bool is_crossed = margins.minCoeff() < 0 && margins.maxCoeff() >= 0;
    if ((is_crossed || count > 1 || taken.rows() % 2 == 0) &&
        limit.doubt() <= rough_error * std::min(limit.probability(), 1 - limit.probability())) {
      const Matrix probes =
          detail::probing_points(*measure_, detail::stack_rows(measure_->from_user(taken), points),
                                 limit.probability(), seed_);
      points = detail::stack_rows(
          points, probes.topRows(std::min(probes.rows(),
                                          is_crossed ? count - spread : (count - spread + 1) / 2)));
    }
  }
  if (points.rows() < count) {
    const Matrix unknown = detail::stack_rows(
        measure_->from_user(taken.bottomRows(taken.rows() - y().size())), points);
    points =
        detail::stack_rows(points, detail::limit_points(*limit_(), unknown, count - points.rows(),
                                                        taken.rows() + points.rows()));
  }
  return ledger_.propose(measure_->runnable(points), measure_->original(), seed_);
}

BQUAD_INLINE void ProbabilityPlanner::expect(const detail::Points& x) { ledger_.expect(x); }

BQUAD_INLINE void ProbabilityPlanner::tell(const detail::Points& x, const detail::ConstBlock& y) {
  ledger_.tell(x, y, false);
  limit_ = decltype(limit_)([measure = measure_, x = ledger_.x, margins = margins_of(ledger_.y),
                             origin = margins_of(Vector::Zero(1))[0], seed = seed_] {
    return std::make_shared<const detail::LimitState>(measure, measure->from_user(x), margins,
                                                      origin, seed);
  });
}

BQUAD_INLINE void ProbabilityPlanner::tell_failed(const detail::Points& x) {
  ledger_.tell_failed(x);
}

BQUAD_INLINE bool ProbabilityPlanner::has_probed() const {
  return y().size() > detail::first_limit_points(measure_->dimension()) &&
         y().minCoeff() < y().maxCoeff() &&
         detail::probing_points(*measure_,
                                measure_->from_user(detail::stack_rows(x(), ledger_.failed)),
                                limit_()->probability(), seed_)
                 .rows() == 0;
}

BQUAD_INLINE Quantity ProbabilityPlanner::estimate() const {
  const Index dimension = measure_->dimension();
  detail::require(y().size() >= dimension + 2, "the planner has been told ", y().size(),
                  " values, but an estimate needs at least ", dimension + 2);
  const Index events = (margins_of(y()).array() < 0).count();
  if (y().minCoeff() == y().maxCoeff()) {
    // By the rule of three.
    const double sd = 1.5 / static_cast<double>(y().size());
    return {events > 0 ? 1.0 : 0.0,
            {{}, sd, sd, {0, 1}},
            {{"constant_values",
              "All the values are equal, so they do not show where the threshold is passed."}}};
  }
  Quantity probability = detail::event_probability(*limit_(), *measure_, seed_);
  if (events == 0 || events == y().size()) {
    detail::warn(probability.warnings, {"beyond_rows",
                                        "Every value is on one side of the threshold, so the "
                                        "probability is extrapolated, and may be far off."});
  }
  const auto [lower, upper] = probability.interval(0.95);
  if (y().size() < detail::first_limit_points(dimension) + 4 ||
      upper - lower > 2 * std::min(probability.value, 1 - probability.value)) {
    detail::warn(probability.warnings,
                 {"not_settled",
                  "The model of where the threshold is passed has not settled, so the probability "
                  "may lie outside its interval. More evaluations are needed."});
  }
  if (ledger_.failed.rows() > 0) {
    detail::warn(
        probability.warnings,
        {"failed_runs", detail::text("The function gave no value at ", ledger_.failed.rows(),
                                     " points, and is taken to go on smoothly there. If such a run "
                                     "is itself an event, the probability is too low.")});
  }
  return probability;
}

BQUAD_INLINE ActiveQuantity detail::find_probability(const Function& f, ThresholdSide side,
                                                     double threshold, const AnyMeasure& measure,
                                                     const ActiveOptions& options) {
  ProbabilityPlanner planner(side, threshold, measure, {.seed = options.seed});
  Run run(f, options, measure.dimension, {.fewest = measure.dimension + 2});
  Quantity probability;
  const auto estimate = [&] {
    probability = planner.estimate();
    const auto [lower, upper] = probability.interval(0.95);
    return Estimate{.mean = probability.value,
                    .sd = (upper - lower) / (2 * normal_quantile(0.975)),
                    .warnings = probability.warnings};
  };
  ActiveEstimate result = run.guarded([&] {
    // One point at a time at first, when each teaches most.
    const auto batch = [&] {
      return std::max(
          {first_limit_points(measure.dimension) - run.size(), run.size() / 24, Index{1}});
    };
    run.follow(planner, batch, [&] {
      if (planner.has_probed()) {
        // More runs would not take the scatter away.
        const auto is_lasting = [](const Warning& warning) { return warning.code == "scatter"; };
        if (const Estimate current = estimate();
            std::all_of(current.warnings.begin(), current.warnings.end(), is_lasting)) {
          run.check_tolerance(current);
        }
      }
    });
    return estimate();
  });
  probability.warnings = std::move(result.warnings);
  return {std::move(probability), {std::move(result.x), std::move(result.y)}, result.stopped};
}

}  // namespace bquad
