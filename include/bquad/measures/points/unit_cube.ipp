#pragma once

#include <algorithm>
#include <bquad/measures/points/unit_cube.hpp>
#include <bquad/numerics/algebra/cholesky.hpp>
#include <bquad/numerics/functions/simd.hpp>
#include <bquad/numerics/functions/special.hpp>

namespace bquad::detail {

BQUAD_INLINE bool has_map_to_unit_cube(const AnyMeasure& measure) {
  const std::vector<Marginal>& laws =
      measure.copula ? measure.copula->marginals : measure.marginals;
  return !laws.empty() && std::none_of(laws.begin(), laws.end(), [](const Marginal& law) {
    return local_law(law).has_atoms();
  });
}

BQUAD_INLINE Vector levels_of(const Marginal& marginal, const Vector& values) {
  if (const LocalLaw& law = local_law(marginal); law.family == LocalLaw::Family::uniform) {
    return simd::mapped(
        [middle = marginal.quantile(0.5), unit = 1 / law.scale](simd::Pack value) -> simd::Pack {
          const simd::Pack level = 0.5 + (value - middle) * unit;
          return simd::min(simd::max(level, simd::Pack(0.0)), simd::Pack(1.0));
        },
        values);
  }
  return tabulate(values.size(), [&](Index i) { return marginal.cdf(values[i]); });
}

BQUAD_INLINE Matrix mapped_to_unit_cube(const AnyMeasure& measure, Matrix points) {
  for (Index axis = 0; axis < points.cols(); ++axis) {
    set_column(points, axis, levels_of(*measure.marginal(axis), copy_of_column(points, axis)));
  }
  if (!measure.copula) {
    return points;
  }
  transform_entries(points, [](double level) {
    return normal_quantile(std::clamp(level, square(epsilon), 1 - epsilon));
  });
  points = transposed(CholeskyFactor(measure.copula->correlation).whiten(transposed(points)));
  transform_entries(points, normal_cdf);
  return points;
}

}  // namespace bquad::detail
