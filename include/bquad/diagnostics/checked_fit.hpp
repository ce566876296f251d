#pragma once

// The steps that every model shares: check the data, solve, warn, and restore the user's units.

#include <bquad/diagnostics/coverage.hpp>
#include <bquad/diagnostics/extreme_values.hpp>
#include <bquad/models/model.hpp>

namespace bquad::detail {

inline Solution finished(Solution solution, const Observations& data, const AnyMeasure& measure,
                         const Matrix& probes) {
  warn_all(solution.estimate.warnings, coverage_warnings(data.x, probes));
  restore_units(solution, data, measure.mass);
  return solution;
}

inline Solution condition_model(const Model& model, const AnyKernel& kernel,
                                const AnyMeasure& measure, const Points& x, const ConstBlock& y,
                                const ConditionOptions& options) {
  const Observations data = checked_observations(
      x, y, options.noise_variance.given() ? options.noise_variance : 0, measure.dimension);
  return finished(model.condition(kernel, data, options), data, measure,
                  typical_points(measure, coverage_probes));
}

/// `solve` is given standardised observations that are not constant, and the spread of each axis.
inline Solution fit_with(const std::function<Solution(const Observations&, const Vector&)>& solve,
                         const AnyKernel& kernel, const AnyMeasure& measure, const Points& x,
                         const ConstBlock& y, const FitOptions& options) {
  const Observations data = standardised_observations(x, y, options, measure.dimension);
  const Matrix probes = typical_points(measure, coverage_probes);
  if (is_constant(data)) {
    return finished(constant_solution(kernel, data), data, measure, probes);
  }
  Solution solution = solve(data, axis_spreads(data.x, probes));
  warn_all(solution.estimate.warnings, extreme_value_warnings(data.y, solution.estimate.sd));
  return finished(std::move(solution), data, measure, probes);
}

inline Solution fit_model(const Model& model, const AnyKernel& kernel, const AnyMeasure& measure,
                          const Points& x, const ConstBlock& y, const FitOptions& options) {
  return fit_with([&](const Observations& data,
                      const Vector& spreads) { return model.fit(kernel, data, spreads, options); },
                  kernel, measure, x, y, options);
}

}  // namespace bquad::detail
