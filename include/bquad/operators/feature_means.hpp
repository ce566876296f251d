#pragma once

// The means of Fourier features, [Re phi(w), Im phi(w)], by each operator's own method.

#include <bquad/core/shared.hpp>
#include <bquad/operators/analytic.hpp>
#include <bquad/operators/automatic.hpp>
#include <bquad/operators/fft.hpp>
#include <bquad/operators/monte_carlo.hpp>
#include <concepts>
#include <string>

namespace bquad::detail {

struct FeatureMeans {
  std::string method;
  Vector values;
  /// An integral with coefficients c is off by about |deviations' c|.
  Matrix deviations;
};

/// Given the frequencies, and the origin from which phases are taken.
using FeatureRule = Closure<FeatureMeans(const Matrix&, const Vector&)>;

Vector split_parts(const Eigen::VectorXcd& values);

FeatureMeans fft_feature_means(const AnyMeasure& measure, const FftOptions& options,
                               const Matrix& frequencies, const Vector& origin);

FeatureMeans feature_means(const Analytic& op, const AnyMeasure& measure, const Matrix& frequencies,
                           const Vector& origin);

template <class Scheme>
FeatureMeans feature_means(const Fft<Scheme>& op, const AnyMeasure& measure,
                           const Matrix& frequencies, const Vector& origin) {
  return fft_feature_means(measure, op.options(), frequencies, origin);
}

FeatureMeans feature_means(const MonteCarlo& op, const AnyMeasure& measure,
                           const Matrix& frequencies, const Vector& origin);

FeatureMeans feature_means(const QuasiMonteCarlo& op, const AnyMeasure& measure,
                           const Matrix& frequencies, const Vector& origin);

FeatureMeans feature_means(const Automatic& op, const AnyMeasure& measure,
                           const Matrix& frequencies, const Vector& origin);

template <class O>
concept FeatureOperator =
    requires(const O& op, const AnyMeasure& measure, const Matrix& frequencies) {
      feature_means(op, measure, frequencies, Vector());
    };

/// The compile-time side of the above.
template <class O, class M>
constexpr void check_feature_operator() {
  if constexpr (std::same_as<O, Analytic>) {
    static_assert(
        CharacteristicMeasure<M> || ProductMeasure<M>,
        "bquad: Analytic feature means need a measure with characteristic(); use Fft or Automatic");
  } else if constexpr (FeatureOperator<O>) {
    O::template check<Rbf, M>();
  } else {
    static_assert(FeatureOperator<O>,
                  "bquad: this operator gives no means of Fourier features; use Analytic, Fft, "
                  "MonteCarlo, QuasiMonteCarlo or Automatic");
  }
}

/// `M` is the measure's own type, if that is known.
template <class M = void, class O>
FeatureRule feature_rule([[maybe_unused]] const O& op, [[maybe_unused]] const AnyMeasure& measure) {
  if constexpr (std::same_as<O, Automatic> && CharacteristicMeasure<M>) {
    return feature_rule(Analytic(), measure);
  } else if constexpr (FeatureOperator<O>) {
    return [op, measure](const Matrix& frequencies, const Vector& origin) {
      return feature_means(op, measure, frequencies, origin);
    };
  } else {
    return {};
  }
}

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/operators/feature_means.ipp>
#endif
