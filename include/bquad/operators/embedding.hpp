#pragma once

#include <bquad/core/shared.hpp>
#include <bquad/operators/kernel_means.hpp>
#include <concepts>
#include <memory>
#include <string>
#include <vector>

namespace bquad {

class Automatic;  // to use the default operator, include <bquad/operators/automatic.hpp>

namespace detail {

template <class O>
concept BuiltInOperator =
    requires(const O& op, const AnyKernel& kernel, const AnyMeasure& measure) {
      { op.means(kernel, measure, 0.0) } -> std::same_as<KernelMeans>;
    };

}  // namespace detail

/// A way to find kernel means: the integral z(x) of k(., x) over the measure, and the double
/// integral Z. Your own has `embed(kernel, measure)`, whose result has `at(x)` for z at each row,
/// `total()` for Z, and `error()` for the absolute error of either. All three are for the measure
/// as a probability distribution.
template <class O, class K, class M>
concept Operator = detail::BuiltInOperator<O> ||
                   requires(const O& op, const K& kernel, const M& measure, const Matrix& x) {
                     { op.embed(kernel, measure).at(x) } -> std::convertible_to<Vector>;
                     { op.embed(kernel, measure).total() } -> std::convertible_to<double>;
                     { op.embed(kernel, measure).error() } -> std::convertible_to<double>;
                   };

namespace detail {

/// An operator bound to a measure. `aim` is the tolerance to try for if the user set none.
using MeansRule = Closure<KernelMeans(const AnyKernel& kernel, double aim)>;

template <BuiltInOperator O>
MeansRule means_rule(const O& op, const AnyMeasure& measure) {
  return
      [op, measure](const AnyKernel& kernel, double aim) { return op.means(kernel, measure, aim); };
}

/// The operator itself or, if it has one for just these types, a narrower one that gives the same.
template <class K, class M, class O>
auto narrowed(const O& op) {
  if constexpr (BuiltInOperator<O> && requires { typename O::template For<K, M>; }) {
    return typename O::template For<K, M>(op);
  } else {
    return op;
  }
}

/// What a policy asks of the kernel. A user's operator is given the kernel's own type.
template <class K, class M, class O>
constexpr Needs needs_of() {
  using Narrowed = decltype(narrowed<K, M>(std::declval<O>()));
  if constexpr (BuiltInOperator<O>) {
    return Narrowed::needs;
  } else {
    return needs_values;
  }
}

/// Also where a pairing that cannot work becomes a compile error.
template <class K, class M, class O>
MeansRule means_rule(const O& op, [[maybe_unused]] const M& measure,
                     [[maybe_unused]] const AnyMeasure& erased) {
  static_assert(Operator<O, K, M>,
                "bquad: an operator needs embed(kernel, measure), with at(), total() and error(); "
                "or use Automatic");
  if constexpr (BuiltInOperator<O>) {
    O::template check<CheckedAs<K>, M>();
    return means_rule(narrowed<K, M>(op), erased);
  } else {
    return [op, measure](const AnyKernel& kernel, double /*aim*/) {
      const auto result = shared_new<const decltype(op.embed(unerased<K>(kernel), measure))>(
          op.embed(unerased<K>(kernel), measure));
      return KernelMeans{.method = "custom",
                         .at =
                             [result](const Points& x) {
                               Vector z = result->at(Matrix(x));
                               require(z.size() == x.rows() && all_finite(z),
                                       "the operator must give one finite value for each point");
                               return z;
                             },
                         .total = Lazy<double>([result] {
                           return require_finite("the operator's total", result->total());
                         }),
                         .error = Lazy<double>([result] {
                           return require_non_negative("the operator's error", result->error());
                         })};
    };
  }
}

}  // namespace detail

/// The kernel means of a measure, as `embed` returns them. They include the measure's mass, such as
/// the volume of a `Lebesgue` box, and throw `std::range_error` if outside the range of double.
/// Copies share their work, and any number of threads may use one.
class Embedding {
 public:
  /// For the library's use; call `embed`.
  Embedding(detail::KernelMeans means, const detail::AnyMeasure& measure)
      : means_(std::move(means)), dimension_(measure.dimension), mass_(measure.mass) {}

  /// z: the integral of k(., x_i), for each row of x. Throws `std::invalid_argument` if x has the
  /// wrong number of columns or is not finite.
  [[nodiscard]] Vector at(const detail::Points& x) const;

  /// Z: the double integral of k, which is the prior variance of the function's integral. Sampling
  /// operators compute it only when it is first needed.
  [[nodiscard]] double total() const;

  /// The estimated absolute error of z, at any point, and of Z.
  [[nodiscard]] double error() const;

  /// What ran, such as "analytic" or "fft". If the parts of a kernel took different methods, they
  /// are joined by "+".
  [[nodiscard]] const std::string& method() const { return means_.method; }

  /// Such as `tolerance_missed`, from `Automatic`.
  [[nodiscard]] const std::vector<Warning>& warnings() const { return means_.warnings; }

 private:
  void require_no_underflow() const;

  detail::KernelMeans means_;
  Index dimension_;
  double mass_;
};

/// The kernel means of `measure`, found by the operator `op`. A pairing that cannot work fails to
/// compile where the types show it, and otherwise throws `Unsupported`. A tolerance or a memory
/// budget that cannot be kept throws `OverBudget`.
template <Kernel K, Measure M, class O = Automatic>
Embedding embed(const K& kernel, const M& measure, const O& op = {}) {
  const detail::AnyMeasure erased = detail::erase_measure(measure);
  const detail::MeansRule rule = detail::means_rule<K>(op, measure, erased);
  return {rule(detail::AnyKernel::with<detail::needs_of<K, M, O>()>(kernel, erased.dimension),
               detail::default_tolerance),
          erased};
}

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/operators/embedding.ipp>
#endif
