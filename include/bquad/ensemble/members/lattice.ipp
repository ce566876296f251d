#pragma once

#include <algorithm>
#include <bquad/diagnostics/extreme_values.hpp>
#include <bquad/diagnostics/failures.hpp>
#include <bquad/diagnostics/lattice_rows.hpp>
#include <bquad/ensemble/average.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/members/lattice.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/models/lattice_model.hpp>
#include <bquad/models/solution.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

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

BQUAD_INLINE std::optional<Estimate> integral_by_lattice(const Points& x, const ConstBlock& y,
                                                         const AnyMeasure& measure,
                                                         const Settings& settings) {
  if (!allows_lattice(settings) || x.cols() != measure.dimension || !all_finite(x)) {
    return std::nullopt;
  }
  const std::optional<LatticeRows> rows = recognise_lattice(x, measure);
  if (!rows || !is_even(rows->lattice)) {
    return std::nullopt;
  }
  require_memory("the lattice model",
                 static_cast<double>(x.rows()) * static_cast<double>(x.cols() + 8),
                 settings.fit.memory_budget, "use fewer points");
  report(settings.fit.progress, "fitting", 0.0);
  Observations data = standardised_observations(x, y, settings.fit, measure.dimension);
  if (data.y.isZero(0)) {
    return std::nullopt;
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
  return estimate;
}

inline FittedModel mixed_with_lattice(FittedModel model, const Estimate& lattice) {
  const Estimate others = model.integral;
  // About the lattice's answer and in its sds, so that no square overflows.
  std::vector<Estimate> both{others, lattice};
  for (Estimate& each : both) {
    each.mean -= lattice.mean;
    for (double* value : {&each.mean, &each.sd, &each.numerical_error, &each.model_sd}) {
      *value /= lattice.sd;
    }
  }
  Vector weights = relative_weights(Vector{{both[0].sd, 1.0}});
  weights /= weights.sum();
  Estimate& result = model.integral;
  result = mixture_of(both, weights, dissent_for(weights));
  restore_units(result, lattice.mean, lattice.sd, 1);
  result.method = lattice.method;
  result.fit = others.fit;
  result.warnings = others.warnings;
  // A lattice covers its measure, though folding it leaves pairs of rows close and seems to leave
  // gaps.
  std::erase_if(result.warnings, [](const Warning& each) { return each.code == "unvisited"; });
  for (MemberSummary& member : model.members) {
    member.weight *= weights[0];
  }
  model.members.insert(
      std::find_if(model.members.begin(), model.members.end(),
                   [&](const MemberSummary& each) { return each.weight <= weights[1]; }),
      {lattice.kernel, weights[1], lattice.mean, lattice.sd});
  return model;
}

BQUAD_INLINE FittedModel with_any_lattice(FitOthers fit_others, const Points& x,
                                          const ConstBlock& y, const AnyMeasure& measure,
                                          Settings settings) {
  const std::optional<Estimate> lattice = integral_by_lattice(x, y, measure, settings);
  if (!lattice) {
    return fit_others(x, y, measure, settings);
  }
  if (y.size() <= tuning::exact_rows) {
    return mixed_with_lattice(fit_others(x, y, measure, settings), *lattice);
  }
  // Past the exact solver's size, the others are fitted only when they are needed.
  settings.require_within_bounds(y);
  settings.fit.progress = nullptr;  // it may refer to things that are gone by the first question
  return {Lazy<std::shared_ptr<const Ensemble>>([=, points = Matrix(x), values = Vector(y)] {
            return fit_others(points, values, measure, settings).ensemble();
          }),
          x,
          y,
          *lattice,
          {{lattice->kernel, 1, lattice->mean, lattice->sd}}};
}

}  // namespace bquad::detail
