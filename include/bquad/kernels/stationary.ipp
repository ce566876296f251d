#pragma once

#include <bquad/kernels/stationary.hpp>

namespace bquad {

BQUAD_INLINE Stationary::Stationary(std::function<double(const Vector&)> function,
                                    const Numbers& lengthscales, const KernelOptions& options)
    : Scales(lengthscales, options.variance), function_(std::move(function)) {
  detail::require(static_cast<bool>(function_),
                  "function is empty, but must give the kernel at a lag");
}

BQUAD_INLINE double Stationary::at_lag(const Vector& lag) const {
  return variance() * function_(lag.cwiseQuotient(per_axis(lag.size())));
}

BQUAD_INLINE Stationary Stationary::scaled(double factor) const {
  Stationary copy = *this;
  copy.scale(factor);
  return copy;
}

BQUAD_INLINE Stationary Stationary::with_parameters(const Vector& values, Index dimension) const {
  detail::require_parameter_count(values, 1 + dimension);
  Stationary copy = *this;
  copy.assign(values, dimension);
  return copy;
}

BQUAD_INLINE void Stationary::tile(const detail::Points& a, const detail::Points& b,
                                   detail::Block out) const {
  const Vector lengthscales = per_axis(a.cols());
  Vector lag;
  detail::for_each_pair(a, b, [&](Index i, Index j, const Vector& first, const Vector& second) {
    lag = (first - second).cwiseQuotient(lengthscales);
    out(i, j) = variance() * detail::require_finite("the kernel's value", function_(lag));
  });
}

}  // namespace bquad
