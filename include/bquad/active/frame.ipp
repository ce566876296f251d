#pragma once

#include <bquad/active/frame.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/numerics/rules/sobol.hpp>
#include <stdexcept>

namespace bquad::detail {

BQUAD_INLINE Matrix Frame::to_local(const Matrix& points) const {
  Matrix local = centred(points, mean);
  solve_triangular_rows(factor.lower(), local);
  return local;
}

BQUAD_INLINE Matrix Frame::from_local(const Matrix& points) const {
  return centred(product(points, As::is, root(), As::transposed), -mean);
}

BQUAD_INLINE Vector Frame::squared_radii(const Matrix& points) const {
  return squared_lengths(to_local(points));
}

BQUAD_INLINE Matrix Frame::root() const {
  return tabulate(mean.size(), mean.size(),
                  [&](Index i, Index j) { return i >= j ? factor.lower()(i, j) : 0; });
}

BQUAD_INLINE Matrix Frame::covariance() const {
  return product(root(), As::is, root(), As::transposed);
}

BQUAD_INLINE Frame Frame::widened(double multiple) const {
  return frame_of(mean, square(multiple) * covariance());
}

BQUAD_INLINE Vector Frame::log_density(const Matrix& points) const {
  return shifted(-0.5 * squared_radii(points), -log_volume());
}

BQUAD_INLINE Frame frame_of(Vector mean, Matrix covariance) {
  require<std::runtime_error>(all_finite(covariance), "the search has lost its way");
  double jitter = 16 * epsilon * diagonal_of(covariance).sum() + square(epsilon);
  while (true) {
    add_to_diagonal(covariance, jitter);
    if (CholeskyFactor factor(covariance); factor.succeeded()) {
      return {std::move(mean), std::move(factor)};
    }
    jitter *= 10;
  }
}

BQUAD_INLINE Frame frame_of(const WeightedPoints& set) {
  const Vector mean = transpose_times(set.points, set.weights);
  const Matrix offsets = centred(set.points, mean);
  return frame_of(mean, transpose_times(offsets, scaled_rows(offsets, set.weights)));
}

BQUAD_INLINE Frame round_frame(const Vector& mean, double sd) {
  return frame_of(mean, Matrix::Identity(mean.size(), mean.size())).widened(sd);
}

BQUAD_INLINE Matrix normal_sobol_points(Index count, Index dimension, std::uint64_t seed,
                                        Index replicate) {
  Matrix points = sobol_points(count, dimension, seed, replicate);
  transform_entries(points, normal_quantile);
  return points;
}

}  // namespace bquad::detail
