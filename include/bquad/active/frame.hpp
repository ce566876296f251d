#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/numerics/algebra/cholesky.hpp>
#include <cstdint>

namespace bquad::detail {

/// A Gaussian, as the frame in which it is standard.
struct Frame {
  Vector mean;
  CholeskyFactor factor;

  [[nodiscard]] Matrix to_local(const Matrix& points) const;
  [[nodiscard]] Matrix from_local(const Matrix& points) const;
  [[nodiscard]] Vector squared_radii(const Matrix& points) const;
  [[nodiscard]] double squared_radius(const Vector& point) const {
    return squared_radii(transposed(point))[0];
  }
  /// The lower triangle L for which the covariance is L L'.
  [[nodiscard]] Matrix root() const;
  [[nodiscard]] Matrix covariance() const;
  /// Summed over the axes.
  [[nodiscard]] double total_variance() const { return squared_lengths(root()).sum(); }
  /// With its sds multiplied by `multiple`.
  [[nodiscard]] Frame widened(double multiple) const;
  /// The logarithm of the volume that a unit cube of the frame has outside it.
  [[nodiscard]] double log_volume() const { return factor.log_determinant() / 2; }
  /// Less the constant d/2 ln(2 pi), like every density in the standard coordinates.
  [[nodiscard]] Vector log_density(const Matrix& points) const;
};

/// Adds as little to the diagonal as the factorisation needs.
Frame frame_of(Vector mean, Matrix covariance);

/// The weights sum to 1.
Frame frame_of(const WeightedPoints& set);

Frame round_frame(const Vector& mean, double sd);

Matrix normal_sobol_points(Index count, Index dimension, std::uint64_t seed, Index replicate);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/frame.ipp>
#endif
