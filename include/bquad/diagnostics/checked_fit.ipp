#pragma once

#include <bquad/core/rows.hpp>
#include <bquad/diagnostics/checked_fit.hpp>
#include <bquad/diagnostics/coverage.hpp>
#include <bquad/diagnostics/extreme_values.hpp>
#include <bquad/measures/points/even_points.hpp>
#include <bquad/models/warnings.hpp>

namespace bquad::detail {

inline Solution finished(Solution solution, const Observations& data, const AnyMeasure& measure,
                         const Matrix& probes) {
  warn_all(solution.estimate.warnings, coverage_warnings(data.x, probes));
  restore_units(solution, data, measure.mass);
  return solution;
}

BQUAD_INLINE Solution condition_model(const Conditioning& condition, const AnyKernel& kernel,
                                      const AnyMeasure& measure, const Points& x,
                                      const ConstBlock& y, const ConditionOptions& options) {
  const Observations data = checked_observations(
      x, y, options.noise_variance.given() ? options.noise_variance : 0, measure.dimension);
  return finished(condition(kernel, data, options), data, measure,
                  typical_points(measure, coverage_probes));
}

BQUAD_INLINE Solution fit_model(const FitOfKernel& fit, const AnyKernel& kernel,
                                const AnyMeasure& measure, const Points& x, const ConstBlock& y,
                                const FitOptions& options) {
  const Observations data = standardised_observations(x, y, options, measure.dimension);
  const Matrix probes = typical_points(measure, coverage_probes);
  if (is_constant(data)) {
    return finished(constant_solution(kernel, data), data, measure, probes);
  }
  Solution solution = fit(kernel, data, axis_spreads(data.x, probes), options);
  warn_all(solution.estimate.warnings, extreme_value_warnings(data.y, solution.estimate.sd));
  return finished(std::move(solution), data, measure, probes);
}

}  // namespace bquad::detail
