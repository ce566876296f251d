#pragma once

#include <bquad/active/constants.hpp>
#include <bquad/active/integral/choice.hpp>
#include <bquad/active/planner.hpp>
#include <bquad/core/rows.hpp>

namespace bquad {

BQUAD_INLINE Planner::Planner(detail::AnyMeasure measure, const PlannerOptions& options)
    : BasicPlanner(std::move(measure), options.seed), noise_variance_(options.noise_variance) {
  detail::require_non_negative("noise_variance", noise_variance_.value_or(0));
}

BQUAD_INLINE Matrix Planner::propose(Index count) {
  detail::require_at_least("count", count, 1);
  // Greedy points depend on the kernel and not on the values, so a few need no refit of their own.
  const bool is_few = 2 * detail::planning::integral_refit_growth * (count + 1) <= y().size();
  const bool is_guided = has_explored() && detail::is_continuous(measure());
  return detail::integral_points(is_guided ? &*(is_few ? refitted_ : latest_)() : nullptr,
                                 measure(), ledger(), count, seed());
}

BQUAD_INLINE bool Planner::may_repeat(const Matrix& points) const {
  // A noisy function is worth running again, at any point that has not failed.
  return noise_variance_ > 0 && !detail::is_continuous(measure()) &&
         detail::nearest_distances(points, ledger().failed).minCoeff() > 0;
}

BQUAD_INLINE void Planner::learn(Index told, Index /*failed*/) {
  const auto fit_of = [&](Index runs, const Matrix& failed) {
    IntegrateOptions options;
    options.noise_variance = noise_variance_ ? Numbers(*noise_variance_) : Numbers();
    options.seed = seed();
    options.failed_points = failed;
    return Fit([x = Matrix(x().topRows(runs)), y = Vector(y().head(runs)), measure = measure(),
                options] { return detail::fit_surrogate(x, y, measure, options); });
  };
  latest_ = fit_of(y().size(), ledger().failed);
  const Index runs =
      detail::refitted_runs(y().size(), detail::first_design_size(measure().dimension),
                            detail::planning::integral_refit_growth);
  if (runs > y().size() - told) {
    refitted_ = runs == y().size() && ledger().failed.rows() == 0 ? latest_ : fit_of(runs, {});
  }
}

BQUAD_INLINE bool Planner::has_explored() const {
  return y().size() >= detail::first_design_size(measure().dimension);
}

BQUAD_INLINE std::optional<Standing> Planner::standing() const {
  if (y().size() <= measure().dimension + 2) {
    return std::nullopt;
  }
  const Estimate integral = estimate();
  return standing_of(integral.mean, integral.interval(0.95), integral.warnings);
}

BQUAD_INLINE Estimate Planner::estimate() const { return surrogate().integral(); }

BQUAD_INLINE Surrogate Planner::surrogate() const {
  detail::require(y().size() > 0,
                  "the planner has been told no values, but an estimate needs at least 2");
  return *latest_();
}

}  // namespace bquad
