#pragma once

#include <algorithm>
#include <bquad/active/rare/probes.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/functions/special.hpp>

namespace bquad::detail {

BQUAD_INLINE Matrix probing_points(const StandardMeasure& measure, const Matrix& taken,
                                   double probability, std::uint64_t seed) {
  constexpr double share_that_matters = 0.2;
  constexpr double farthest_limit = 6;  // sds; the quantiles of a marginal end a little beyond 8
  // A probe this much farther out than a flat limit crosses it from up to 37 degrees aside.
  constexpr double overshoot = 1.25;
  constexpr Index oblique_directions = 8;
  const double chance = share_that_matters * std::min(probability, 1 - probability);
  const double radius = -normal_quantile(std::max(chance, normal_cdf(-farthest_limit)));
  const Index dimension = measure.dimension();
  const Matrix axes = Matrix::Identity(dimension, dimension);
  Matrix directions = stack_rows(stack_rows(axes, -axes),
                                 normal_sobol_points(oblique_directions, dimension, seed, 1));
  for (Index row = 0; row < directions.rows(); ++row) {
    directions.row(row) /= directions.row(row).norm();
  }
  // A discrete input or a set of samples may not reach so far.
  const Matrix probes = measure.from_user(measure.runnable(overshoot * radius * directions));
  const Vector log_weights = measure.log_weights(probes);
  const Matrix reaches = product(taken, As::is, directions, As::transposed);
  Matrix points(0, dimension);
  for (Index row = 0; row < probes.rows(); ++row) {
    const double needed = probes.row(row).dot(directions.row(row)) - (overshoot - 1) * radius;
    if (is_finite(log_weights[row]) && reaches.col(row).maxCoeff() < needed &&
        (points.rows() == 0 ||
         times(points, directions.row(row).transpose()).maxCoeff() < needed)) {
      points = stack_rows(points, probes.row(row));
    }
  }
  return points;
}

}  // namespace bquad::detail
