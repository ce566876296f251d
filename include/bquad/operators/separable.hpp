#pragma once

#include <bquad/kernels/algebra.hpp>
#include <bquad/kernels/axiswise.hpp>
#include <bquad/operators/closed_forms/gaussian_terms.hpp>
#include <bquad/operators/embedding.hpp>
#include <optional>

namespace bquad {
namespace detail {

template <class K>
inline constexpr bool is_separable = GaussianSumKernel<K>;

template <class Profile>
inline constexpr bool is_separable<Axiswise<ProfileFactor<Profile>>> = true;

template <class Profile>
inline constexpr bool is_separable<Axiswise<AnovaFactor<Profile>>> = true;

template <class A, class B>
inline constexpr bool is_separable<Sum<A, B>> = is_separable<A> && is_separable<B>;

std::optional<KernelMeans> separable_means(const AnyKernel& kernel, const AnyMeasure& measure,
                                           const Accuracy& accuracy, const TermFormulas& formulas);

template <class M = AnyMeasure>
std::optional<KernelMeans> separable_leaf(const AnyKernel& kernel, const AnyMeasure& measure,
                                          const Accuracy& accuracy) {
  return separable_means(kernel, measure, accuracy, term_formulas<M>());
}

}  // namespace detail

/// The options of `Separable`.
struct SeparableOptions {
  /// The error allowed in the kernel means, relative to the kernel's variance, between 0 and 1. A
  /// looser one needs fewer Gaussians, and one that is out of reach throws `OverBudget`. Unset, the
  /// aim is 1e-10.
  std::optional<double> tolerance{};
};

/// The operator that writes the kernel as a sum of Gaussians, each of which factors over axes, so
/// that with independent inputs the cost is linear in the dimension. It serves RBF, Matern and
/// rational quadratic kernels, under independent inputs, a Gaussian or a mixture.
class Separable {
 public:
  Separable() = default;
  explicit Separable(const SeparableOptions& options) : options_(options) {}

  /// For the library's use.
  static constexpr detail::Needs needs = detail::needs_values;

  /// For the library's use: fails to compile if the types of the kernel and measure cannot work.
  template <class K, class M>
  static constexpr void check() {
    if constexpr (!detail::is_separable<K>) {
      static_assert(detail::is_separable<K>,
                    "bquad: Separable needs an RBF, Matern or rational quadratic kernel; use Fft "
                    "or Automatic");
    } else {
      static_assert(ProductMeasure<M> || detail::is_mixture<M>,
                    "bquad: Separable needs independent inputs, a Gaussian or a mixture of those; "
                    "use Fft or Automatic");
    }
  }

  /// For the library's use; call `embed`.
  [[nodiscard]] detail::KernelMeans means(const detail::AnyKernel& kernel,
                                          const detail::AnyMeasure& measure, double aim) const;

 private:
  SeparableOptions options_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/operators/separable.ipp>
#endif
