#pragma once

#include <algorithm>
#include <bquad/diagnostics/extreme_values.hpp>
#include <bquad/diagnostics/failures.hpp>
#include <bquad/diagnostics/lattice_rows.hpp>
#include <bquad/ensemble/average.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/members/lattice_member.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/models/lattice_model.hpp>
#include <bquad/models/solution.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE bool LatticeMember::stands_alone() const { return y.size() > tuning::exact_rows; }

BQUAD_INLINE bool allows_lattice(const Settings& settings) {
  return !settings.model.kernel && settings.model.method == Method::automatic &&
         settings.gradients.size() == 0;
}

/// The rows of a poor lattice, such as a diagonal, cannot show the interactions that it misses.
inline bool is_even(const Rank1Lattice& lattice) {
  const Index dimension = lattice.generator.size();
  return lattice_error(lattice, Vector::Constant(dimension, neutral_lattice_weight(dimension))) <
         tuning::worst_lattice_variance / static_cast<double>(lattice.size);
}

BQUAD_INLINE std::shared_ptr<const LatticeMember> fit_lattice_member(const Points& x,
                                                                     const ConstBlock& y,
                                                                     const AnyMeasure& measure,
                                                                     const Settings& settings) {
  if (!allows_lattice(settings) || x.cols() != measure.dimension || !all_finite(x)) {
    return nullptr;
  }
  const std::optional<LatticeRows> rows = recognise_lattice(x, measure);
  if (!rows || !is_even(rows->lattice)) {
    return nullptr;
  }
  require_memory("the lattice model",
                 static_cast<double>(x.rows()) * static_cast<double>(x.cols() + 8),
                 settings.fit.memory_budget, "use fewer points");
  report(settings.fit.progress, "fitting", 0.0);
  Observations data = standardised_observations(x, y, settings.fit, measure.dimension);
  if (data.y.isZero(0)) {
    return nullptr;
  }
  Vector values = std::move(data.uncentred);  // for its storage
  values(rows->places) = data.y;
  Estimate estimate = lattice_integral(rows->lattice, values);
  estimate.numerical_error =
      std::hypot(tuning::lattice_drift_slope * rows->drift,
                 tuning::lattice_rounding * (1 + std::abs(data.offset) / data.scale));
  if (data.noise_given()) {
    estimate.fit.noise_variance = data.noise.mean();
    estimate.sd =
        std::max(estimate.sd, std::sqrt(data.noise.mean() / static_cast<double>(data.size())));
  }
  estimate.sd = std::hypot(estimate.sd, estimate.numerical_error);
  if (estimate.degrees_of_freedom < tuning::few_lattice_errors) {
    estimate.warnings = extreme_value_warnings(values, estimate.sd);
  }
  if (settings.failed_points.rows() > 0) {
    require_points("failed_points", settings.failed_points, measure.dimension);
    warn_all(estimate.warnings, failure_warnings(data.x, settings.failed_points,
                                                 typical_points(measure, tuning::design_probes)));
  }
  restore_units(estimate, data.offset, data.scale, measure.mass);
  estimate.bounds = {measure.mass * settings.bounds.lower, measure.mass * settings.bounds.upper};
  return std::make_shared<const LatticeMember>(
      LatticeMember{std::move(data.x), y, std::move(estimate)});
}

BQUAD_INLINE Vector lattice_weights(const Estimate& others, const Estimate& lattice) {
  const Vector weights = relative_weights(Vector{{others.sd / lattice.sd, 1.0}});
  return weights / weights.sum();
}

BQUAD_INLINE Estimate with_lattice(const Estimate& others, const Estimate& lattice) {
  // About the lattice's answer and in its sds, so that no square overflows.
  std::vector<Estimate> both{others, lattice};
  for (Estimate& each : both) {
    each.mean -= lattice.mean;
    for (double* value : {&each.mean, &each.sd, &each.numerical_error, &each.model_sd}) {
      *value /= lattice.sd;
    }
  }
  const Vector weights = lattice_weights(others, lattice);
  Estimate result = mixture_of(both, weights, dissent_for(weights));
  restore_units(result, lattice.mean, lattice.sd, 1);
  result.method = lattice.method;
  result.fit = others.fit;
  result.warnings = others.warnings;
  // A lattice covers its measure, though folding it leaves pairs of rows close and seems to leave
  // gaps.
  std::erase_if(result.warnings, [](const Warning& each) { return each.code == "unvisited"; });
  return result;
}

}  // namespace bquad::detail
