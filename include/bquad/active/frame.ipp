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
  const Matrix root = factor.lower().triangularView<Eigen::Lower>();
  return centred(product(points, As::is, root, As::transposed), -mean);
}

BQUAD_INLINE Vector Frame::squared_radii(const Matrix& points) const {
  return to_local(points).rowwise().squaredNorm();
}

BQUAD_INLINE Matrix Frame::covariance() const {
  const Matrix root = factor.colour(Matrix::Identity(mean.size(), mean.size()));
  return product(root, As::is, root, As::transposed);
}

BQUAD_INLINE Frame Frame::widened(double multiple) const {
  return frame_of(mean, square(multiple) * covariance());
}

BQUAD_INLINE Vector Frame::log_density(const Matrix& points) const {
  return -squared_radii(points).array() / 2 - log_volume();
}

BQUAD_INLINE Frame frame_of(Vector mean, Matrix covariance) {
  require<std::runtime_error>(all_finite(covariance), "the search has lost its way");
  double jitter = 16 * epsilon * covariance.trace() + square(epsilon);
  while (true) {
    covariance.diagonal().array() += jitter;
    if (CholeskyFactor factor(covariance); factor.succeeded()) {
      return {std::move(mean), std::move(factor)};
    }
    jitter *= 10;
  }
}

BQUAD_INLINE Frame frame_of(const WeightedPoints& set) {
  const Vector mean = transpose_times(set.points, set.weights);
  const Matrix offsets = centred(set.points, mean);
  return frame_of(mean, transpose_times(offsets, set.weights.asDiagonal() * offsets));
}

BQUAD_INLINE Frame round_frame(const Vector& mean, double sd) {
  return frame_of(mean, square(sd) * Matrix::Identity(mean.size(), mean.size()));
}

BQUAD_INLINE Matrix normal_sobol_points(Index count, Index dimension, std::uint64_t seed,
                                        Index replicate) {
  return sobol_points(count, dimension, seed, replicate).unaryExpr([](double uniform) {
    return normal_quantile(uniform);
  });
}

}  // namespace bquad::detail
