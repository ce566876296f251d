#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/measures/points/even_points.hpp>
#include <bquad/numerics/categorical.hpp>
#include <bquad/numerics/rules/sobol.hpp>

namespace bquad::detail {

BQUAD_INLINE Matrix mapped_from_unit_cube(const AnyMeasure& measure, Matrix points) {
  if (measure.factors()) {
    for (Index axis = 0; axis < points.cols(); ++axis) {
      for (Index row = 0; row < points.rows(); ++row) {
        double& value = points(row, axis);
        value = require_finite("a marginal's quantile", measure.marginals[axis].quantile(value));
      }
    }
    return points;
  }
  for (Index row = 0; row < points.rows(); ++row) {
    set_row(points, row, measure.from_unit_cube(copy_of_row(points, row)));
  }
  return points;
}

BQUAD_INLINE WeightedPoints equally_weighted(Matrix points) {
  const Index count = points.rows();
  return {std::move(points), Vector::Constant(count, 1 / static_cast<double>(count))};
}

BQUAD_INLINE WeightedPoints random_points(const AnyMeasure& measure, Index count,
                                          std::uint64_t seed, Index replicate) {
  Random random = random_for(seed, Stream::monte_carlo, replicate);
  if (measure.from_unit_cube) {
    return equally_weighted(
        mapped_from_unit_cube(measure, random.uniforms(count, measure.dimension)));
  }
  Matrix points(count, measure.dimension);
  for (Index row = 0; row < count; ++row) {
    set_row(points, row, measure.sample(random));
  }
  return equally_weighted(std::move(points));
}

BQUAD_INLINE void require_some_mass(double total) {
  require(total > 0,
          "the density is zero at every point tried; it must be positive somewhere, and "
          "a very narrow peak needs a tighter box");
  require(is_finite(total), "the density's integral overflows; scale the density down");
}

/// Sobol points in the support of a density, weighted by it.
inline WeightedPoints importance_points(const AnyMeasure& measure, Index count, std::uint64_t seed,
                                        Index replicate) {
  const Box box = measure.support(1e-10);
  WeightedPoints set{sobol_points(count, measure.dimension, seed, replicate), Vector(count)};
  Vector point(measure.dimension);
  for (Index row = 0; row < count; ++row) {
    for (Index axis = 0; axis < point.size(); ++axis) {
      point[axis] = box.lower[axis] + (box.upper[axis] - box.lower[axis]) * set.points(row, axis);
    }
    set_row(set.points, row, point);
    set.weights[row] = measure.density(point);
  }
  require_some_mass(set.weights.sum());
  set.weights /= set.weights.sum();
  return set;
}

BQUAD_INLINE WeightedPoints even_points(const AnyMeasure& measure, Index count, std::uint64_t seed,
                                        Index replicate) {
  if (measure.from_unit_cube && measure.dimension <= max_sobol_dimension) {
    return equally_weighted(
        mapped_from_unit_cube(measure, sobol_points(count, measure.dimension, seed, replicate)));
  }
  if (measure.sample) {
    return random_points(measure, count, seed, replicate);
  }
  require<Unsupported>(static_cast<bool>(measure.density),
                       "the measure has neither a density nor a sampler");
  return importance_points(measure, count, seed, replicate);
}

BQUAD_INLINE Matrix typical_points(const AnyMeasure& measure, Index count, std::uint64_t seed) {
  if (measure.sample) {
    return even_points(measure, count, seed).points;
  }
  const WeightedPoints pool = even_points(measure, std::max(Index{1} << 18U, 64 * count), seed);
  const Categorical choice(pool.weights);
  Matrix levels = sobol_points(count, 1, seed, 1);
  Matrix points(count, measure.dimension);
  for (Index row = 0; row < count; ++row) {
    set_row(points, row, copy_of_row(pool.points, choice.pick(levels(row, 0))));
  }
  return points;
}

}  // namespace bquad::detail
