#pragma once

#include <algorithm>
#include <bquad/analysis/statistic.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/numerics/special.hpp>
#include <bquad/operators/point_sums.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

/// The integral's warnings, but for those about its own arithmetic.
inline std::vector<Warning> doubts_about_fit(const Ensemble& ensemble) {
  std::vector<Warning> warnings = ensemble.integral().warnings;
  std::erase_if(warnings, [](const Warning& warning) {
    return warning.code == "numerical_error" || warning.code == "variance_clamped" ||
           warning.code == "tolerance_missed";
  });
  return warnings;
}

/// A pair's errors cancel to first order, and the median is safe from a warp's long tail.
inline double typical_difference(const Vector& differences) {
  const Matrix pairs = Matrix::Map(differences.data(), 2, tuning::estimating_pairs);
  return EmpiricalLaw(pairs.colwise().mean().transpose(), Vector::Ones(pairs.cols()))
      .smooth_quantile(0.5);
}

inline double sampling_sd(const Vector& parts) {
  return parts.size() > 1 ? std::sqrt((parts.array() - parts.mean()).square().sum() *
                                      replicate_spread_weight(parts.size()))
                          : 0;
}

BQUAD_INLINE Quantity make_quantity(const Statistic& statistic, const Units& units,
                                    const FunctionDraws& draws, const Ensemble& ensemble,
                                    const std::optional<Extrapolation>& beyond) {
  const Matrix& differences = statistic.differences;
  double shift = 0;
  for (Index batch = 0; batch < differences.cols(); ++batch) {
    shift += draws.weights()[batch] * typical_difference(differences.col(batch));
  }
  const double value = statistic.of_mean + shift;
  const Matrix errors = units.scale * (differences.array() - shift);
  const Matrix weights = draws.dissent_weights().transpose().replicate(errors.rows(), 1);

  Interval reach{value, value};
  std::vector<Warning> warnings = doubts_about_fit(ensemble);
  if (beyond) {
    reach = {std::min(value, beyond->reach.lower), std::max(value, beyond->reach.upper)};
    warnings.push_back(beyond->warning);
  }
  const auto sd_to = [&, sampling = sampling_sd(statistic.of_parts)](double end) {
    return units.scale *
           std::hypot(sampling, statistic.unshown_sd, (end - value) / normal_quantile(0.975));
  };
  return {units.offset + units.scale * value,
          {{Vector::Map(errors.data(), errors.size()), Vector::Map(weights.data(), weights.size())},
           sd_to(reach.lower),
           sd_to(reach.upper),
           units.range},
          std::move(warnings)};
}

BQUAD_INLINE Vector mean_in_parallel(const FunctionDraws& draws, const Points& x) {
  constexpr Index block = 4096;
  Vector values(x.rows());
  parallel_ranges(x.rows(), block, parallel_work, [&](Index first, Index size) {
    values.segment(first, size) = draws.mean_at(x.middleRows(first, size));
  });
  require<std::range_error>(all_finite(values),
                            "the fitted function overflows at some points of the measure");
  return values;
}

BQUAD_INLINE void require_probability_measure(std::string_view question,
                                              const AnyMeasure& measure) {
  require<Unsupported>(measure.mass == 1, question,
                       " needs a probability measure, but the measure's mass is ", measure.mass,
                       "; fit with a uniform measure in place of a Lebesgue one");
}

}  // namespace bquad::detail
