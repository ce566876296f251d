#pragma once

#include <bquad/kernels/radial.hpp>
#include <functional>

namespace bquad {

/// A user's stationary kernel: variance * function(lag / lengthscales). `fit` learns the variance
/// and the lengthscales. The function must be even and positive definite.
class Stationary : public detail::Scales {
 public:
  explicit Stationary(std::function<double(const Vector&)> function,
                      const Numbers& lengthscales = 1, const KernelOptions& options = {});

  [[nodiscard]] double at_lag(const Vector& lag) const;

  [[nodiscard]] Stationary scaled(double factor) const;

  [[nodiscard]] Stationary with_parameters(const Vector& values, Index dimension) const;

  void tile(const detail::Points& a, const detail::Points& b, detail::Block out) const;

 private:
  std::function<double(const Vector&)> function_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/kernels/stationary.ipp>
#endif
