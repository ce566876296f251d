#pragma once

#include <bquad/kernels/algebra.hpp>
#include <bquad/kernels/brownian.hpp>
#include <bquad/kernels/radial.hpp>
#include <bquad/measures/mixture.hpp>
#include <bquad/operators/embedding.hpp>
#include <concepts>
#include <optional>
#include <type_traits>

namespace bquad {

class Analytic;
class RunTimeMeasure;

namespace detail {

template <class Factor>
class Axiswise;
template <class Profile>
struct ProfileFactor;
template <class Profile>
struct AnovaFactor;

template <class K>
inline constexpr bool has_closed_form =
    std::same_as<K, Rbf> || std::same_as<K, Constant> || std::same_as<K, Brownian>;

template <class Profile>
inline constexpr bool has_closed_form<Axiswise<ProfileFactor<Profile>>> = true;

template <class Profile>
inline constexpr bool has_closed_form<Axiswise<AnovaFactor<Profile>>> = true;

template <class A, class B>
inline constexpr bool has_closed_form<Sum<A, B>> = has_closed_form<A> && has_closed_form<B>;

template <>
inline constexpr bool has_closed_form<Product<Rbf, Rbf>> = true;

std::optional<KernelMeans> closed_form_leaf(const AnyKernel& kernel, const AnyMeasure& measure,
                                            const Accuracy& accuracy);

/// `Analytic` for `Rbf`, whose one Gaussian term need not be split into its axes.
struct RbfClosedForm {
  static constexpr Needs needs = needs_values;

  explicit RbfClosedForm(const Analytic& /*op*/) {}
  [[nodiscard]] static KernelMeans means(const AnyKernel& kernel, const AnyMeasure& measure,
                                         double aim);
};

struct AnalyticOrSums;  // for a measure that may be Samples, include
                        // <bquad/operators/sample_sums.hpp>

}  // namespace detail

/// The operator that finds kernel means by closed forms, and by exact sums over `Samples`. Its only
/// error is rounding. docs/operators.md lists the pairs that it serves; any other fails to compile
/// or throws `Unsupported`.
class Analytic {
 public:
  /// For the library's use.
  static constexpr detail::Needs needs = detail::needs_values;
  template <class K, class M>
  using For =
      std::conditional_t<std::same_as<M, Samples> || std::same_as<M, RunTimeMeasure>,
                         detail::AnalyticOrSums,
                         std::conditional_t<std::same_as<K, Rbf>, detail::RbfClosedForm, Analytic>>;

  /// For the library's use: fails to compile if the types of the kernel and measure cannot work.
  template <class K, class M>
  static constexpr void check() {
    static_assert(
        std::same_as<M, Samples> ||
            (detail::has_closed_form<K> && (ProductMeasure<M> || std::same_as<M, GaussianMixture>)),
        "bquad: Analytic has no closed form for this kernel and measure; use Separable, Fft or "
        "Automatic");
  }

  /// For the library's use; call `embed`.
  [[nodiscard]] static detail::KernelMeans means(const detail::AnyKernel& kernel,
                                                 const detail::AnyMeasure& measure, double aim);
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/operators/analytic.ipp>
#endif
