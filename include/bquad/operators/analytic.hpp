#pragma once

#include <bquad/kernels/algebra.hpp>
#include <bquad/kernels/brownian.hpp>
#include <bquad/kernels/radial.hpp>
#include <bquad/measures/mixture.hpp>
#include <bquad/operators/closed_forms/gaussian_terms.hpp>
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

/// The closed forms that the terms and the factors of a kernel take. The flags add.
using ClosedForms = unsigned;
inline constexpr ClosedForms constant_form = 1;
inline constexpr ClosedForms matern_form = 2;
inline constexpr ClosedForms brownian_form = 4;
inline constexpr ClosedForms gaussian_form = 8;
inline constexpr ClosedForms every_form =
    constant_form | matern_form | brownian_form | gaussian_form;

/// 0 if some part of the kernel has none.
template <class K>
inline constexpr ClosedForms closed_forms_of = 0;

template <>
inline constexpr ClosedForms closed_forms_of<Constant> = constant_form;

template <>
inline constexpr ClosedForms closed_forms_of<Brownian> = brownian_form;

template <>
inline constexpr ClosedForms closed_forms_of<Rbf> = gaussian_form;

template <>
inline constexpr ClosedForms closed_forms_of<Product<Rbf, Rbf>> = gaussian_form;

template <class Profile>
inline constexpr ClosedForms closed_forms_of<Axiswise<ProfileFactor<Profile>>> =
    std::same_as<Profile, RbfProfile> ? gaussian_form : matern_form;

template <class Profile>
inline constexpr ClosedForms closed_forms_of<Axiswise<AnovaFactor<Profile>>> =
    constant_form | closed_forms_of<Axiswise<ProfileFactor<Profile>>>;

template <class A, class B>
inline constexpr ClosedForms closed_forms_of<Sum<A, B>> =
    closed_forms_of<A> == 0 || closed_forms_of<B> == 0 ? 0
                                                       : closed_forms_of<A> | closed_forms_of<B>;

// Each gives nothing for a kernel or a measure that is not of its kind.

std::optional<KernelMeans> constant_closed_form(const AnyKernel& kernel);
std::optional<KernelMeans> matern_closed_form(const AnyKernel& kernel, const AnyMeasure& measure);
std::optional<KernelMeans> brownian_closed_form(const AnyKernel& kernel, const AnyMeasure& measure);
std::optional<KernelMeans> gaussian_closed_form(const AnyKernel& kernel, const AnyMeasure& measure,
                                                const TermFormulas& formulas);

/// Compiles only these forms, and only for a measure of type `M`.
template <ClosedForms forms = every_form, class M = AnyMeasure>
std::optional<KernelMeans> closed_form_leaf(const AnyKernel& kernel,
                                            [[maybe_unused]] const AnyMeasure& measure,
                                            const Accuracy& /*accuracy*/) {
  if constexpr ((forms & constant_form) != 0) {
    if (auto means = constant_closed_form(kernel)) {
      return means;
    }
  }
  if constexpr ((forms & matern_form) != 0) {
    if (auto means = matern_closed_form(kernel, measure)) {
      return means;
    }
  }
  if constexpr ((forms & brownian_form) != 0) {
    if (auto means = brownian_closed_form(kernel, measure)) {
      return means;
    }
  }
  if constexpr ((forms & gaussian_form) != 0) {
    return gaussian_closed_form(kernel, measure, term_formulas<M>());
  } else {
    return std::nullopt;
  }
}

KernelMeans closed_or_refused(std::optional<KernelMeans> means, const AnyKernel& kernel);

/// `Analytic` for a kernel and a measure whose types are known.
template <class K, class M>
struct TypedAnalytic {
  static constexpr Needs needs = needs_values;

  explicit TypedAnalytic(const Analytic& /*op*/) {}

  [[nodiscard]] static KernelMeans means(const AnyKernel& kernel, const AnyMeasure& measure,
                                         double /*aim*/) {
    constexpr auto leaf = closed_form_leaf<closed_forms_of<K>, M>;
    if constexpr (std::same_as<K, Rbf>) {  // one Gaussian term need not be split into its axes
      return closed_or_refused(leaf(kernel, measure, {}), kernel);
    } else {
      return closed_or_refused(decompose(kernel, measure, {}, leaf), kernel);
    }
  }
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
  using For = std::conditional_t<
      std::same_as<M, Samples> || std::same_as<M, RunTimeMeasure>, detail::AnalyticOrSums,
      std::conditional_t<detail::closed_forms_of<K> == 0, Analytic, detail::TypedAnalytic<K, M>>>;

  /// For the library's use: fails to compile if the types of the kernel and measure cannot work.
  template <class K, class M>
  static constexpr void check() {
    static_assert(
        std::same_as<M, Samples> || (detail::closed_forms_of<K> != 0 &&
                                     (ProductMeasure<M> || std::same_as<M, GaussianMixture>)),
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
