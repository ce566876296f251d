#pragma once

#include <bquad/core/numbers.hpp>
#include <bquad/kernels/constant.hpp>
#include <bquad/spectra/algebra.hpp>
#include <concepts>
#include <string>
#include <utility>
#include <vector>

namespace bquad {
namespace detail {

/// What a sum and a product of two kernels have in common.
template <template <class, class> class Derived, Kernel A, Kernel B>
class Binary : public TiledKernel<Derived<A, B>> {
 public:
  Binary(A left, B right) : left_(std::move(left)), right_(std::move(right)) {}

  [[nodiscard]] const A& left() const { return left_; }
  [[nodiscard]] const B& right() const { return right_; }

  [[nodiscard]] double at_lag(const Vector& lag) const
    requires StationaryKernel<A> && StationaryKernel<B>
  {
    return this->from_origin(lag);
  }

  /// As for `TrainableKernel`: the left kernel's hyperparameters, and then the right's.
  [[nodiscard]] std::vector<Parameter> parameters(Index dimension) const {
    std::vector<Parameter> all = parameters_of(left_, dimension);
    const std::vector<Parameter> more = parameters_of(right_, dimension);
    all.insert(all.end(), more.begin(), more.end());
    return all;
  }

  [[nodiscard]] Derived<A, B> with_parameters(const Vector& values, Index dimension) const {
    require_parameter_count(values, std::ssize(parameters(dimension)));
    const Index split = std::ssize(parameters_of(left_, dimension));
    return {with_values(left_, values.head(split), dimension),
            with_values(right_, values.tail(values.size() - split), dimension)};
  }

 private:
  A left_;
  B right_;
};

template <class K>
concept Scalable = requires(const K& kernel) {
  { kernel.scaled(1.0) } -> std::same_as<K>;
};

GaussianSum stacked(const GaussianSum& left, const GaussianSum& right);

/// Every pair of terms, less the pairs too light to matter.
GaussianSum multiplied(const GaussianSum& left, const GaussianSum& right, double tolerance);

}  // namespace detail

/// The result of `left + right`: the covariance of a sum of two independent processes.
template <class A, class B>
class Sum : public detail::Binary<Sum, A, B> {
  using Base = detail::Binary<Sum, A, B>;

 public:
  using Base::Base, Base::left, Base::right;

  [[nodiscard]] std::string name() const {
    return "(" + detail::name_of(left()) + " + " + detail::name_of(right()) + ")";
  }

  /// With both terms multiplied by `factor`.
  [[nodiscard]] Sum scaled(double factor) const
    requires detail::Scalable<A> && detail::Scalable<B>
  {
    return {left().scaled(factor), right().scaled(factor)};
  }

  /// The mixture of the two spectra, in proportion to the terms' variances.
  [[nodiscard]] Spectrum spectrum(Index dimension) const
    requires SpectralKernel<A> && SpectralKernel<B>
  {
    const Vector zero = Vector::Zero(dimension);
    return detail::mixed_spectrum({detail::erase_spectrum(left().spectrum(dimension)),
                                   detail::erase_spectrum(right().spectrum(dimension))},
                                  Numbers{left().at_lag(zero), right().at_lag(zero)}.values());
  }

  /// This and the members below are for the library's use.
  template <detail::Needs needs>
  [[nodiscard]] std::vector<detail::AnyKernel> summands(Index dimension) const {
    return {detail::AnyKernel::with<needs>(left(), dimension),
            detail::AnyKernel::with<needs>(right(), dimension)};
  }

  [[nodiscard]] detail::GaussianSum gaussian_sum(Index dimension, double tolerance) const
    requires detail::GaussianSumKernel<A> && detail::GaussianSumKernel<B>
  {
    return detail::stacked(left().gaussian_sum(dimension, tolerance),
                           right().gaussian_sum(dimension, tolerance));
  }

  void tile(const detail::Points& a, const detail::Points& b, detail::Block out) const {
    detail::fill_tile(left(), a, b, out);
    out += detail::tile_of(right(), a, b);
  }

  [[nodiscard]] Vector weighted_gradient(const detail::Points& a, const detail::Points& b,
                                         const detail::ConstBlock& weights) const {
    return detail::join(detail::tile_gradient(left(), a, b, weights),
                        detail::tile_gradient(right(), a, b, weights));
  }
};

/// The result of `left * right`. Two points are correlated only as far as both kernels say so.
template <class A, class B>
class Product : public detail::Binary<Product, A, B> {
  using Base = detail::Binary<Product, A, B>;

 public:
  using Base::Base, Base::left, Base::right;

  [[nodiscard]] std::string name() const {
    return detail::name_of(left()) + " * " + detail::name_of(right());
  }

  /// With `factor` taken into the left kernel's variance or, if it has none, the right's.
  [[nodiscard]] Product scaled(double factor) const
    requires detail::Scalable<A> || detail::Scalable<B>
  {
    if constexpr (detail::Scalable<A>) {
      return {left().scaled(factor), right()};
    } else {
      return {left(), right().scaled(factor)};
    }
  }

  /// The convolution of the two spectra. It can be sampled, but in general gives no density.
  [[nodiscard]] Spectrum spectrum(Index dimension) const
    requires SpectralKernel<A> && SpectralKernel<B>
  {
    const Spectrum second = detail::erase_spectrum(right().spectrum(dimension));
    return std::same_as<A, Constant>
               ? second
               : detail::convolved_spectrum(detail::erase_spectrum(left().spectrum(dimension)),
                                            second);
  }

  /// As for `ProductKernel`: the product of the two kernels' factors on that axis.
  [[nodiscard]] auto factor(Index axis, Index dimension) const
    requires ProductKernel<A> && ProductKernel<B>
  {
    auto first = left().factor(axis, dimension);
    auto second = right().factor(axis, dimension);
    return Product<decltype(first), decltype(second)>(std::move(first), std::move(second));
  }

  /// This and the members below are for the library's use.
  [[nodiscard]] detail::GaussianSum gaussian_sum(Index dimension, double tolerance) const
    requires detail::GaussianSumKernel<A> && detail::GaussianSumKernel<B>
  {
    return detail::multiplied(left().gaussian_sum(dimension, tolerance / 3),
                              right().gaussian_sum(dimension, tolerance / 3), tolerance / 3);
  }

  void tile(const detail::Points& a, const detail::Points& b, detail::Block out) const {
    detail::fill_tile(left(), a, b, out);
    out.array() *= detail::tile_of(right(), a, b).array();
  }

  [[nodiscard]] Vector weighted_gradient(const detail::Points& a, const detail::Points& b,
                                         const detail::ConstBlock& weights) const {
    return detail::join(
        detail::tile_gradient(left(), a, b, weights.cwiseProduct(detail::tile_of(right(), a, b))),
        detail::tile_gradient(right(), a, b, weights.cwiseProduct(detail::tile_of(left(), a, b))));
  }
};

namespace detail {

template <Kernel A, Kernel B>
Sum<A, B> operator+(const A& left, const B& right) {
  return {left, right};
}

template <Kernel A, Kernel B>
Product<A, B> operator*(const A& left, const B& right) {
  return {left, right};
}

/// A built-in kernel keeps its type, and so its closed forms.
template <Kernel K>
auto operator*(double factor, const K& kernel) {
  if constexpr (Scalable<K>) {
    return kernel.scaled(factor);
  } else {
    return Product<Constant, K>(Constant(factor), kernel);
  }
}

template <Kernel K>
auto operator*(const K& kernel, double factor) {
  return factor * kernel;
}

template <Kernel K>
using Scaled = decltype(1.0 * std::declval<K>());

}  // namespace detail

/// `a + b` and `a * b` of two kernels, and `c * a` for a positive number c. If every kernel in an
/// expression is your own, write `using bquad::operator+, bquad::operator*` first.
using detail::operator+, detail::operator*;

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/kernels/algebra.ipp>
#endif
