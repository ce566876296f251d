#pragma once

// One Gaussian process for many columns of values, which share its hyperparameters and its factor.

#include <bquad/core/random.hpp>
#include <bquad/kernels/erased/any_kernel.hpp>
#include <bquad/numerics/algebra/cholesky.hpp>
#include <cstdint>
#include <vector>

namespace bquad::detail {

struct KernelChoice {
  /// An RBF kernel, or else a Matern 5/2.
  bool is_smooth = true;
  /// In sds of the inputs, or of their logarithms if they are skewed.
  Vector lengthscales{};
  double nugget = 0;
};

/// The most likely for the columns, which have a mean of 0, on at most so many of the rows.
KernelChoice choose_shared_kernel(const Matrix& x, const Matrix& values, Index most_rows,
                                  std::uint64_t seed);

/// Brings the inputs to a common scale.
class InputScaling {
 public:
  explicit InputScaling(const Matrix& x);
  [[nodiscard]] Matrix apply(const Points& x) const;

 private:
  /// The size above which an input is taken by its logarithm, or 0.
  Vector knees_;
  Vector centres_;
  Vector spreads_;
};

/// Its errors are in units of the root mean square of the held-out ones.
class SharedKernel {
 public:
  /// It learns from at most so many of the rows.
  SharedKernel(const Matrix& x, const KernelChoice& choice, const Matrix& values, Index most_rows,
               std::uint64_t seed);

  /// For so many of the values' columns, from the `first`.
  [[nodiscard]] Matrix mean_at(const Points& x, Index first, Index count) const;

  /// For every column, the mean of that over the points.
  [[nodiscard]] Vector mean_over(const Points& x) const;

  /// Every column at the rows, each as the others predict it, and the sd of that with its noise.
  [[nodiscard]] const Matrix& held_out() const { return held_out_; }
  [[nodiscard]] const Vector& held_out_sds() const { return held_out_sds_; }

  [[nodiscard]] Vector sds_at(const Points& x) const;

  /// Independent draws of the error, a column for each.
  [[nodiscard]] Matrix errors(const Points& x, Index count, Random& random) const;

 private:
  InputScaling scaling_;
  AnyKernel kernel_;
  Matrix rows_;
  CholeskyFactor factor_;
  Matrix coefficients_;
  Matrix held_out_;
  Vector held_out_sds_;
  /// The mean held-out variance of a process with a variance of 1.
  double unit_variance_ = 0;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/functions/shared_kernel.ipp>
#endif
