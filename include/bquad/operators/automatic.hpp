#pragma once

#include <bquad/kernels/radial.hpp>
#include <bquad/measures/box.hpp>
#include <bquad/operators/analytic.hpp>
#include <bquad/operators/embedding.hpp>
#include <bquad/operators/separable.hpp>
#include <concepts>
#include <cstdint>
#include <optional>
#include <type_traits>

namespace bquad {

/// The options of `Automatic`.
struct AutomaticOptions {
  /// The error allowed in the kernel means, relative to the kernel's variance, between 0 and 1. If
  /// no method reaches it, the best is used, with the warning `tolerance_missed`. Unset, the aim is
  /// 1e-10, as far as modest work allows.
  std::optional<double> tolerance{};
  /// Matters only if it comes to sampling.
  std::uint64_t seed = 0;
  /// In bytes, for a grid or a set of samples.
  std::size_t memory_budget = default_memory_budget;
};

namespace detail {

/// Whether the types show that a closed form or a sum of Gaussians will serve.
template <class K, class M>
concept NeverNeedsGrid =
    (std::same_as<K, Rbf> || std::same_as<K, Matern12> || std::same_as<K, Matern32> ||
     std::same_as<K, Matern52>)&&(std::same_as<M, Uniform> || std::same_as<M, Lebesgue> ||
                                  std::same_as<M, Gaussian>);

/// `Automatic` for those.
template <class K, class M>
class ClosedOrSeparable;

}  // namespace detail

/// The default operator. For each term of a sum and each axis of a product, it takes the first that
/// applies of `Analytic`, `Separable` and, in up to 3 dimensions, `Fft`. If some part has none, or
/// the error is large, it tries `QuasiMonteCarlo` or `MonteCarlo` on the whole kernel.
class Automatic {
 public:
  Automatic() = default;
  explicit Automatic(const AutomaticOptions& options) : options_(options) {}

  /// For the library's use.
  static constexpr detail::Needs needs = detail::needs_spectrum;
  template <class K, class M>
  using For =
      std::conditional_t<detail::NeverNeedsGrid<K, M>, detail::ClosedOrSeparable<K, M>, Automatic>;

  /// For the library's use: fails to compile if the measure offers no way to integrate over it.
  template <class K, class M>
  static constexpr void check() {
    static_assert(DensityMeasure<M> || SampleableMeasure<M> || ProductMeasure<M>,
                  "bquad: a measure needs density() and support(), from_unit_cube(), sample() or "
                  "marginal(); add one of them");
  }

  [[nodiscard]] const AutomaticOptions& options() const { return options_; }

  /// For the library's use; call `embed`.
  [[nodiscard]] detail::KernelMeans means(const detail::AnyKernel& kernel,
                                          const detail::AnyMeasure& measure, double aim) const;

 private:
  AutomaticOptions options_;
};

namespace detail {

template <ClosedForms forms = every_form, class M = AnyMeasure>
std::optional<KernelMeans> closed_or_separable_leaf(const AnyKernel& kernel,
                                                    const AnyMeasure& measure,
                                                    const Accuracy& accuracy) {
  std::optional<KernelMeans> means = closed_form_leaf<forms, M>(kernel, measure, accuracy);
  return means ? means : separable_leaf<M>(kernel, measure, accuracy);
}

KernelMeans warned_if_missed(std::optional<KernelMeans> best, const Accuracy& accuracy);

template <class K, class M>
class ClosedOrSeparable {
 public:
  static constexpr Needs needs = needs_values;

  explicit ClosedOrSeparable(const Automatic& op) : tolerance_(op.options().tolerance) {}

  [[nodiscard]] KernelMeans means(const AnyKernel& kernel, const AnyMeasure& measure,
                                  double aim) const {
    constexpr ClosedForms form = std::same_as<K, Rbf> ? gaussian_form : matern_form;
    const Accuracy accuracy = accuracy_for(tolerance_, aim);
    return warned_if_missed(decompose(kernel, measure, accuracy, closed_or_separable_leaf<form, M>),
                            accuracy);
  }

 private:
  std::optional<double> tolerance_;
};

}  // namespace detail
}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/operators/automatic.ipp>
#endif
