#pragma once

// The process that guides a search. It works in coordinates where the region of interest is about a
// standard normal, is refitted many times from where it last stood, and has a quadratic trend, so
// that it can say something beyond its rows.

#include <bquad/kernels/erased/any_kernel.hpp>

#include <bquad/numerics/algebra/cholesky.hpp>
#include <cstdint>

namespace bquad::detail {

/// Hyperparameters, as logarithms: a lengthscale for each axis, the variances of the trend's linear
/// and quadratic terms, of the noise, and of the noise that grows with a row's `doubt`. The
/// variances are relative to the radial kernel's.
struct LocalShape {
  enum class Kernel : std::uint8_t { rbf, matern52, matern32 };

  Kernel kernel = Kernel::matern52;
  /// Empty before the first fit.
  Vector logs{};
  /// Whether the quadratic terms are only the square of each input and the sum of those, which far
  /// fewer rows can fix.
  bool is_additive = false;
};

struct LocalRows {
  Matrix x;
  Vector y;
  /// A row's further noise has an sd in proportion to this.
  Vector noise_scales;
};

class LocalProcess {
 public:
  LocalProcess() = default;
  /// Improves `shape` by at most so many steps, and conditions on the rows.
  LocalProcess(LocalRows rows, LocalShape shape, Index steps);

  [[nodiscard]] const LocalRows& rows() const { return rows_; }
  [[nodiscard]] const LocalShape& shape() const { return shape_; }
  [[nodiscard]] std::string kernel_name() const { return radial_.name(); }
  /// The negative log probability of the values and the shape, up to a constant.
  [[nodiscard]] double loss() const { return loss_; }
  /// What the loss would be for other values at the same points, less a constant.
  [[nodiscard]] double misfit_of(const Vector& y) const;
  [[nodiscard]] double noise_variance(double doubt = 0) const;

  [[nodiscard]] Vector mean_at(const Matrix& x) const;
  [[nodiscard]] Vector sd_at(const Matrix& x) const;
  /// The posterior covariance between the rows of `x`.
  [[nodiscard]] Matrix covariance(const Matrix& x) const;
  /// The weight of each row's value in a weighted sum of the means at `x`.
  [[nodiscard]] Vector influences(const Matrix& x, const Vector& weights) const;
  /// Each row's value as the others predict it.
  [[nodiscard]] Vector leave_one_out() const;
  /// Each row's value as those before it predict it.
  [[nodiscard]] Vector forecasts() const;

  /// As if the points had been run, and had given what the process expects.
  void expect(const Matrix& x);

 private:
  /// Sets all that follows from the shape, and returns the loss.
  double condition();
  [[nodiscard]] Vector loss_gradient() const;
  [[nodiscard]] Matrix prior_covariance(const Matrix& a, const Matrix& b) const;
  /// The covariances of the linear terms and of the quadratic ones, if their variances were 1.
  [[nodiscard]] Matrix linear_covariance(const Matrix& a, const Matrix& b) const;
  [[nodiscard]] Matrix quadratic_covariance(const Matrix& a, const Matrix& b, Matrix linear) const;
  [[nodiscard]] double constant_variance() const;
  [[nodiscard]] Index dimension() const { return rows_.x.cols(); }

  LocalRows rows_;
  LocalShape shape_;
  AnyKernel radial_;
  double linear_ = 0;
  double quadratic_ = 0;
  double noise_ = 0;
  double scaled_noise_ = 0;
  CholeskyFactor factor_;
  Vector solved_;  // C^-1 y
  double amplitude_ = 1;
  double loss_ = infinity;
};

/// The covariance between some points, as they are taken one at a time.
struct Candidates {
  Matrix covariance;

  [[nodiscard]] Vector variances() const;
  /// Each point's with all the others, summed with these weights.
  [[nodiscard]] Vector squared_covariances(const Vector& weights) const;
  void take(Index point, double noise_variance);
};

inline Index quadratic_terms(Index dimension) { return (dimension + 1) * (dimension + 2) / 2; }

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/local_process.ipp>
#endif
