#pragma once

#include <bquad/core/numbers.hpp>
#include <bquad/measures/marginal.hpp>
#include <bquad/numerics/cholesky.hpp>
#include <complex>
#include <concepts>
#include <initializer_list>

namespace bquad {

/// An argument that takes a matrix, as Eigen's or as braced rows, or the variances of a diagonal
/// one, as `Numbers` does.
class Covariance {
 public:
  template <class Variances>
    requires std::constructible_from<Numbers, Variances> &&
             (!requires(Variances v) { v.derived(); })
  Covariance(const Variances& variances) : values_(Numbers(variances).values()) {}

  Covariance(std::initializer_list<double> variances);

  Covariance(std::initializer_list<std::initializer_list<double>> rows);

  template <class Derived>
  Covariance(const Eigen::EigenBase<Derived>& matrix) : values_(matrix.derived()) {}

  [[nodiscard]] const Matrix& values() const { return values_; }

 private:
  Matrix values_;
};

/// The multivariate normal distribution.
class Gaussian {
 public:
  Gaussian(const Numbers& mean, const Covariance& covariance);

  [[nodiscard]] Index dimension() const { return mean_.size(); }
  [[nodiscard]] const Vector& mean() const { return mean_; }
  [[nodiscard]] const Matrix& covariance() const { return covariance_; }
  [[nodiscard]] bool factors() const { return diagonal_; }

  [[nodiscard]] Marginal marginal(Index axis) const;

  [[nodiscard]] double density(const Vector& x) const;

  [[nodiscard]] Box support(double tail) const;

  [[nodiscard]] Vector from_unit_cube(Vector uniform) const;

  /// That of x - origin, if an origin is given.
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

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/measures/gaussian.ipp>
#endif
