#pragma once

#include <bquad/cuda/memory.hpp>
#include <bquad/kernels/axiswise.hpp>
#include <bquad/kernels/erased/any_kernel.hpp>
#include <bquad/kernels/radial.hpp>

namespace bquad::detail::gpu {

/// A radial or ANOVA kernel's parameters on the device.
class DeviceKernel {
 public:
  explicit DeviceKernel(Array storage) : storage_(std::move(storage)) {}

  static bool serves(const AnyKernel& kernel) { return form_of(kernel).has_value(); }

  void assign(const AnyKernel& kernel) {
    require<Unsupported>(
        serves(kernel), "the GPU has no formula for the kernel ", kernel.name(),
        "; use a radial kernel, such as Rbf, or an ANOVA one, or leave execution unset");
    pairs_ = form_of(kernel).value_or(pairs_);
    const Index dimension = kernel.dimension();
    const Vector values = values_of(kernel.parameters());
    parameter_count_ = values.size();
    pairs_.variance = values[0];
    pairs_.alpha = values[values.size() - 1];  // only if it has that form
    Matrix axes(dimension, pairs_.is_anova ? 3 : 1);
    axes.col(0) = values.segment(1, dimension).cwiseInverse();
    for (Index axis = 0; axis < dimension && pairs_.is_anova; ++axis) {
      const AnovaBlend blend = AnovaBlend::of(values[1 + dimension + axis]);
      axes(axis, 1) = blend.level;
      axes(axis, 2) = blend.share;
    }
    pairs_.axes = storage_.holding(axes);
  }

  [[nodiscard]] KernelPairs between(const View& a, const View& b) const {
    KernelPairs pairs = pairs_;
    pairs.a = a;
    pairs.b = b;
    return pairs;
  }

  /// At most about so many, for this many of its values.
  [[nodiscard]] double operations(Index values) const {
    constexpr double for_a_formula = 100;
    constexpr double for_a_lag = 4;
    const auto axes = static_cast<double>(pairs_.axes.rows);
    return static_cast<double>(values) *
           (for_a_lag * axes + for_a_formula * (pairs_.is_anova ? axes : 1));
  }

  /// The blocks of rows that `SumGradient` fills.
  [[nodiscard]] Index gradient_sums() const {
    return std::max(parameter_count_, pairs_.axes.rows + 2);
  }

  /// From their totals, which are at unit variance.
  [[nodiscard]] Vector gradient(const Vector& sums) const {
    Vector gradient = sums.head(parameter_count_);
    gradient.tail(parameter_count_ - 1) *= pairs_.variance;
    return gradient;
  }

 private:
  static std::optional<KernelPairs> form_of(const AnyKernel& kernel) {
    using enum KernelPairs::Form;
    for (const auto& [is_it, form] :
         {std::pair{kernel.as<Rbf>() != nullptr, KernelPairs{rbf}},
          {kernel.as<Matern12>() != nullptr, {matern12}},
          {kernel.as<Matern32>() != nullptr, {matern32}},
          {kernel.as<Matern52>() != nullptr, {matern52}},
          {kernel.as<RationalQuadratic>() != nullptr, {rational_quadratic}},
          {kernel.as<AnovaRbf>() != nullptr, {.form = rbf, .is_anova = true}},
          {kernel.as<AnovaMatern12>() != nullptr, {.form = matern12, .is_anova = true}},
          {kernel.as<AnovaMatern32>() != nullptr, {.form = matern32, .is_anova = true}},
          {kernel.as<AnovaMatern52>() != nullptr, {.form = matern52, .is_anova = true}}}) {
      if (is_it) {
        return form;
      }
    }
    return std::nullopt;
  }

  KernelPairs pairs_;
  Index parameter_count_ = 0;
  Array storage_;
};

}  // namespace bquad::detail::gpu
