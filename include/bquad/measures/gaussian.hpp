#pragma once

#include <bquad/core/numbers.hpp>
#include <bquad/measures/any_measure.hpp>
#include <bquad/measures/marginal.hpp>
#include <bquad/numerics/algebra/cholesky.hpp>
#include <complex>
#include <concepts>
#include <initializer_list>

namespace bquad {

/// The covariance argument of `Gaussian`: a full matrix, or the variances (not the sds) of a
/// diagonal one. Every conversion is implicit.
class Covariance {
 public:
  /// A diagonal matrix: one variance for every axis, or one for each.
  template <class Variances>
    requires std::constructible_from<Numbers, Variances> &&
             (!requires(Variances v) { v.derived(); })
  Covariance(const Variances& variances) : values_(Numbers(variances).values()) {}

  Covariance(std::initializer_list<double> variances);

  /// A full matrix, by rows. Throws `std::invalid_argument` unless it is square.
  Covariance(std::initializer_list<std::initializer_list<double>> rows);

  /// A full matrix or, if it has one column, variances.
  template <class Derived>
  Covariance(const Eigen::EigenBase<Derived>& matrix) : values_(matrix.derived()) {}

  /// As given: a square matrix, or a column of variances.
  [[nodiscard]] const Matrix& values() const { return values_; }

 private:
  Matrix values_;
};

/// The multivariate normal distribution.
class Gaussian {
 public:
  /// A single mean or variance serves every axis; the larger argument sets the dimension. Throws
  /// `std::invalid_argument` if the sizes disagree, a value is not finite, or the covariance is not
  /// symmetric and positive definite.
  Gaussian(const Numbers& mean, const Covariance& covariance);

  [[nodiscard]] Index dimension() const { return mean_.size(); }
  [[nodiscard]] const Vector& mean() const { return mean_; }
  [[nodiscard]] const Matrix& covariance() const { return covariance_; }

  /// Whether the inputs are independent, that is, whether the covariance is diagonal.
  [[nodiscard]] bool factors() const { return diagonal_; }

  /// The normal distribution of one input. Throws `std::invalid_argument` if there is no such axis.
  [[nodiscard]] Marginal marginal(Index axis) const;

  /// As for `DensityMeasure` and `QuantileMeasure`. The density is normalised.
  [[nodiscard]] double density(const Vector& x) const;

  [[nodiscard]] Box support(double tail) const;

  [[nodiscard]] Vector from_unit_cube(Vector uniform) const;

  /// E exp(i frequency.(x - origin)). The origin is zero if not given.
  [[nodiscard]] std::complex<double> characteristic(const Vector& frequency,
                                                    const Vector& origin = {}) const;

 private:
  static Matrix full_covariance(const Matrix& given, Index size);

  Vector mean_;
  Matrix covariance_;
  detail::CholeskyFactor factor_;
  double log_normaliser_ = 0;
  bool diagonal_ = false;
};

#ifdef BQUAD_COMPILED
extern template detail::AnyMeasure detail::erase_measure(const Gaussian&);
#endif

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/measures/gaussian.ipp>
#endif
