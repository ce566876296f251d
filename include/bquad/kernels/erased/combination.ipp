#pragma once

#include <bquad/kernels/algebra.hpp>
#include <bquad/kernels/erased/combination.hpp>
#include <bquad/kernels/spectral_mixture.hpp>

namespace bquad::detail {

/// An erased kernel as one side of a `Sum` or a `Product`. It claims abilities that the kernel may
/// lack, so the specialisations below ask first.
struct ErasedOperand : TiledKernel<ErasedOperand> {
  explicit ErasedOperand(AnyKernel erased) : kernel(std::move(erased)) {}

  [[nodiscard]] std::string name() const { return kernel.name(); }
  [[nodiscard]] AnyKernel erased(Index /*dimension*/) const { return kernel; }
  [[nodiscard]] ErasedOperand scaled(double factor) const {
    return ErasedOperand(erased_multiple(kernel, factor));
  }
  [[nodiscard]] double at_lag(const Vector& lag) const { return from_origin(lag); }
  [[nodiscard]] Spectrum spectrum(Index /*dimension*/) const { return kernel.spectrum().value(); }

  [[nodiscard]] GaussianSum gaussian_sum(Index /*dimension*/, double tolerance) const {
    return kernel.gaussian_sum(tolerance).value();
  }

  [[nodiscard]] std::vector<Parameter> parameters(Index /*dimension*/) const {
    return kernel.parameters();
  }

  [[nodiscard]] ErasedOperand with_parameters(const Vector& values, Index /*dimension*/) const {
    return ErasedOperand(kernel.with_parameters(values));
  }

  void tile(const Points& a, const Points& b, const Block& out) const { kernel.tile(a, b, out); }

  [[nodiscard]] Vector weighted_gradient(const Points& a, const Points& b,
                                         const ConstBlock& weights) const {
    return kernel.weighted_gradient(a, b, weights);
  }

  AnyKernel kernel;
};

using ErasedSum = Sum<ErasedOperand, ErasedOperand>;
using ErasedProduct = Product<ErasedOperand, ErasedOperand>;

template <class Pair>
bool both_are_stationary(const Pair& pair) {
  return pair.left().kernel.stationary() && pair.right().kernel.stationary();
}

template <class Pair>
std::optional<Spectrum> spectrum_of_both(const Pair& pair, Index dimension) {
  if (!pair.left().kernel.spectrum() || !pair.right().kernel.spectrum()) {
    return std::nullopt;
  }
  return pair.spectrum(dimension);
}

template <class Pair>
std::optional<GaussianSum> gaussian_sum_of_both(const Pair& pair, Index dimension,
                                                double tolerance) {
  if (!pair.left().kernel.gaussian_sum(tolerance) || !pair.right().kernel.gaussian_sum(tolerance)) {
    return std::nullopt;
  }
  return pair.gaussian_sum(dimension, tolerance);
}

template <>
inline bool AnyKernel::Model<ErasedSum>::stationary() const {
  return both_are_stationary(kernel_);
}

template <>
inline bool AnyKernel::Model<ErasedProduct>::stationary() const {
  return both_are_stationary(kernel_);
}

template <>
inline std::optional<Spectrum> AnyKernel::Model<ErasedSum>::spectrum(Index dimension) const {
  return spectrum_of_both(kernel_, dimension);
}

template <>
inline std::optional<Spectrum> AnyKernel::Model<ErasedProduct>::spectrum(Index dimension) const {
  return kernel_.left().kernel.as<Constant>() != nullptr ? kernel_.right().kernel.spectrum()
                                                         : spectrum_of_both(kernel_, dimension);
}

template <>
inline std::optional<GaussianSum> AnyKernel::Model<ErasedSum>::gaussian_sum(
    Index dimension, double tolerance) const {
  return gaussian_sum_of_both(kernel_, dimension, tolerance);
}

template <>
inline std::optional<GaussianSum> AnyKernel::Model<ErasedProduct>::gaussian_sum(
    Index dimension, double tolerance) const {
  return gaussian_sum_of_both(kernel_, dimension, tolerance);
}

template <>
inline std::vector<AnyKernel> AnyKernel::Model<ErasedProduct>::factors(Index /*dimension*/) const {
  const std::vector<AnyKernel> left = kernel_.left().kernel.factors();
  const std::vector<AnyKernel> right = kernel_.right().kernel.factors();
  std::vector<AnyKernel> axes;
  for (std::size_t axis = 0; axis < std::min(left.size(), right.size()); ++axis) {
    axes.push_back(erased_product(left[axis], right[axis]));
  }
  return axes;
}

BQUAD_INLINE AnyKernel erased_sum(const AnyKernel& left, const AnyKernel& right) {
  return {ErasedSum(ErasedOperand(left), ErasedOperand(right)), left.dimension()};
}

BQUAD_INLINE AnyKernel erased_product(const AnyKernel& left, const AnyKernel& right) {
  return {ErasedProduct(ErasedOperand(left), ErasedOperand(right)), left.dimension()};
}

BQUAD_INLINE std::optional<Operands> erased_operands(const AnyKernel& kernel) {
  if (const auto* sum = kernel.as<ErasedSum>()) {
    return Operands{sum->left().kernel, sum->right().kernel, true};
  }
  if (const auto* product = kernel.as<ErasedProduct>()) {
    return Operands{product->left().kernel, product->right().kernel, false};
  }
  return std::nullopt;
}

BQUAD_INLINE AnyKernel erased_multiple(const AnyKernel& kernel, double factor) {
  // These have several variances, of which not all are to be scaled.
  if (const auto* sum = kernel.as<ErasedSum>()) {
    return {sum->scaled(factor), kernel.dimension()};
  }
  if (const auto* product = kernel.as<ErasedProduct>()) {
    return {product->scaled(factor), kernel.dimension()};
  }
  if (const auto* mixture = kernel.as<SpectralMixture>()) {
    return {mixture->scaled(factor), kernel.dimension()};
  }
  std::vector<Parameter> parameters = kernel.parameters();
  for (Parameter& parameter : parameters) {
    parameter.value *= parameter.role == Parameter::Role::variance ? factor : 1;
  }
  return kernel.with_parameters(values_of(parameters));
}

}  // namespace bquad::detail
