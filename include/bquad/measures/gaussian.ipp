#pragma once

#include <algorithm>
#include <bquad/measures/gaussian.hpp>
#include <bquad/measures/measure.hpp>
#include <bquad/numerics/dense.hpp>
#include <bquad/numerics/special.hpp>
#include <cmath>

namespace bquad {

BQUAD_INLINE Covariance::Covariance(std::initializer_list<double> variances)
    : values_(Numbers(variances).values()) {}

BQUAD_INLINE Covariance::Covariance(std::initializer_list<std::initializer_list<double>> rows)
    : values_(std::ssize(rows), std::ssize(rows)) {
  Index index = 0;
  for (const auto& row : rows) {
    detail::require(row.size() == rows.size(), "row ", index, " of covariance has ", row.size(),
                    " values, but must have ", rows.size());
    values_.row(index++) = Numbers(row).values().transpose();
  }
}

BQUAD_INLINE Gaussian::Gaussian(const Numbers& mean, const Covariance& covariance) {
  const Matrix& given = covariance.values();
  const Index size = std::max(mean.values().size(), given.rows());
  mean_ =
      detail::broadcast("mean", detail::require_each("mean", mean, detail::require_finite), size);
  covariance_ = full_covariance(given, size);
  factor_ = detail::CholeskyFactor(covariance_);
  // A singular matrix can slip through the factorisation on rounding alone.
  detail::require(
      factor_.succeeded() &&
          (factor_.lower().diagonal().cwiseAbs2().cwiseQuotient(covariance_.diagonal()).minCoeff() >
           8 * detail::epsilon),
      "covariance is not positive definite, but must be");
  log_normaliser_ =
      (factor_.log_determinant() + static_cast<double>(size) * std::log(detail::two_pi)) / 2;
  diagonal_ = (covariance_.array() != 0).count() == size;
}

BQUAD_INLINE Marginal Gaussian::marginal(Index axis) const {
  detail::require(axis >= 0 && axis < dimension(), "axis is ", axis, ", but the dimension is ",
                  dimension());
  return marginal::normal(mean_[axis], std::sqrt(covariance_(axis, axis)));
}

BQUAD_INLINE double Gaussian::density(const Vector& x) const {
  detail::require_size("x", x, dimension());
  return std::exp(-factor_.whiten(x - mean_).squaredNorm() / 2 - log_normaliser_);
}

BQUAD_INLINE Box Gaussian::support(double tail) const {
  const Vector reach = -detail::normal_quantile(tail / static_cast<double>(2 * dimension())) *
                       covariance_.diagonal().cwiseSqrt();
  return {mean_ - reach, mean_ + reach};
}

BQUAD_INLINE Vector Gaussian::from_unit_cube(Vector uniform) const {
  detail::require_size("uniform", uniform, dimension());
  for (double& value : uniform) {
    value = detail::normal_quantile(detail::require_fraction("uniform", value));
  }
  return mean_ + factor_.colour(uniform);
}

BQUAD_INLINE std::complex<double> Gaussian::characteristic(const Vector& frequency,
                                                           const Vector& origin) const {
  detail::require_size("frequency", frequency, dimension());
  double variance = 0;
  double phase = 0;
  for (Index axis = 0; axis < dimension(); ++axis) {
    variance += frequency[axis] * covariance_.col(axis).dot(frequency);
    phase += frequency[axis] * (origin.size() > axis ? mean_[axis] - origin[axis] : mean_[axis]);
  }
  return std::polar(std::exp(-variance / 2), phase);
}

BQUAD_INLINE Matrix Gaussian::full_covariance(const Matrix& given, Index size) {
  detail::require_all_finite("covariance", given);
  if (given.cols() == 1) {
    return detail::broadcast("covariance",
                             detail::require_each("covariance", given, detail::require_positive),
                             size)
        .asDiagonal();
  }
  detail::require(given.rows() == size && given.cols() == size, "covariance is ", given.rows(),
                  " x ", given.cols(), ", but must be ", size, " x ", size, " to match the mean");
  Matrix symmetric = given;
  for (Index i = 0; i < size; ++i) {
    for (Index j = 0; j < i; ++j) {
      detail::require(std::abs(given(i, j) - given(j, i)) <=
                          1e-10 * std::sqrt(std::abs(given(i, i) * given(j, j))),
                      "covariance(", i, ", ", j, ") is ", given(i, j), " and its mirror image is ",
                      given(j, i), ", but the matrix must be symmetric");
    }
  }
  detail::mirror_lower(symmetric);
  return symmetric;
}

}  // namespace bquad
