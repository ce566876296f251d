#pragma once

#include <bquad/cuda/memory.hpp>
#include <bquad/kernels/any_kernel.hpp>
#include <bquad/kernels/radial.hpp>

namespace bquad::detail::gpu {

/// A radial kernel's parameters on the device.
class DeviceKernel {
 public:
  void assign(const AnyKernel& kernel) {
    using enum RadialPairs::Form;
    const bool known = take<Rbf>(kernel, rbf) || take<Matern12>(kernel, matern12) ||
                       take<Matern32>(kernel, matern32) || take<Matern52>(kernel, matern52) ||
                       take<RationalQuadratic>(kernel, rational_quadratic);
    require<Unsupported>(known, "the GPU has no formula for the kernel ", kernel.name(),
                         "; use Rbf, Matern12, Matern32, Matern52 or RationalQuadratic, or leave "
                         "execution unset");
    const Vector values = values_of(kernel.parameters());
    inverse_lengthscales_ = values.segment(1, kernel.dimension()).cwiseInverse();
    pairs_.variance = values[0];
    pairs_.alpha = has_shape() ? values[values.size() - 1] : 1;
    pairs_.inverse_lengthscales = storage_.holding(inverse_lengthscales_);
  }

  [[nodiscard]] RadialPairs between(const View& a, const View& b) const {
    RadialPairs pairs = pairs_;
    pairs.a = a;
    pairs.b = b;
    return pairs;
  }

  /// From the totals of `SumGradient`.
  [[nodiscard]] Vector gradient(const Vector& sums) const {
    return radial_gradient(sums, pairs_.variance, inverse_lengthscales_, has_shape());
  }

 private:
  template <class K>
  bool take(const AnyKernel& kernel, RadialPairs::Form form) {
    pairs_.form = form;
    return kernel.as<K>() != nullptr;
  }

  [[nodiscard]] bool has_shape() const {
    return pairs_.form == RadialPairs::Form::rational_quadratic;
  }

  RadialPairs pairs_;
  Vector inverse_lengthscales_;
  Array storage_;
};

}  // namespace bquad::detail::gpu
