#pragma once

#include <algorithm>
#include <bquad/measures/points/unit_cube.hpp>
#include <bquad/numerics/algebra/cholesky.hpp>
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
    return (0.5 + (values.array() - marginal.quantile(0.5)) * (1 / law.scale)).max(0).min(1);
  }
  return values.unaryExpr([&](double value) { return marginal.cdf(value); });
}

BQUAD_INLINE Matrix mapped_to_unit_cube(const AnyMeasure& measure, Matrix points) {
  for (Index axis = 0; axis < points.cols(); ++axis) {
    points.col(axis) = levels_of(*measure.marginal(axis), points.col(axis));
  }
  if (!measure.copula) {
    return points;
  }
  const Matrix scores = points.transpose().unaryExpr([](double level) {
    return normal_quantile(std::clamp(level, square(epsilon), 1 - epsilon));
  });
  return CholeskyFactor(measure.copula->correlation)
      .whiten(scores)
      .transpose()
      .unaryExpr(&normal_cdf);
}

}  // namespace bquad::detail
