#pragma once

#include <bquad/kernels/radial.hpp>
#include <functional>

namespace bquad {

/// Your own stationary kernel: variance * function(lag / lengthscales). `fit` learns the variance
/// and the lengthscales. The function must be even and positive definite, and may be called from
/// several threads at once.
class Stationary : public detail::Scales {
 public:
  /// `lengthscales` is in the units of the inputs: one for every axis, or one for each. Throws
  /// `std::invalid_argument` if the function is empty, or a lengthscale or the variance is not
  /// positive and finite.
  explicit Stationary(std::function<double(const Vector&)> function,
                      const Numbers& lengthscales = 1, const KernelOptions& options = {});

  [[nodiscard]] double at_lag(const Vector& lag) const;

  /// With its variance multiplied by `factor`, which must be positive.
  [[nodiscard]] Stationary scaled(double factor) const;

  /// As for `TrainableKernel`: the variance, and then a lengthscale for each axis.
  [[nodiscard]] Stationary with_parameters(const Vector& values, Index dimension) const;

  /// For the library's use.
  void tile(const detail::Points& a, const detail::Points& b, detail::Block out) const;

 private:
  std::function<double(const Vector&)> function_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/kernels/stationary.ipp>
#endif
