#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/measures/gaussian.hpp>
#include <bquad/measures/measure.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/functions/special.hpp>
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
    detail::set_row(values_, index++, Numbers(row).values());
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
  for (Index i = 0; i < size; ++i) {
    detail::require(
        factor_.succeeded() &&
            detail::square(factor_.lower()(i, i)) / covariance_(i, i) > 8 * detail::epsilon,
        "covariance is not positive definite, but must be");
  }
  log_normaliser_ =
      (factor_.log_determinant() + static_cast<double>(size) * std::log(detail::two_pi)) / 2;
  diagonal_ = std::count(covariance_.data(), covariance_.data() + covariance_.size(), 0.0) ==
              size * (size - 1);
}

BQUAD_INLINE Marginal Gaussian::marginal(Index axis) const {
  detail::require(axis >= 0 && axis < dimension(), "axis is ", axis, ", but the dimension is ",
                  dimension());
  return marginal::normal(mean_[axis], std::sqrt(covariance_(axis, axis)));
}

BQUAD_INLINE double Gaussian::density(const Vector& x) const {
  detail::require_size("x", x, dimension());
  const Matrix white = factor_.whiten(
      detail::tabulate(x.size(), 1, [&](Index i, Index) { return x[i] - mean_[i]; }));
  return std::exp(-detail::dot(white.data(), white.data(), x.size()) / 2 - log_normaliser_);
}

BQUAD_INLINE Box Gaussian::support(double tail) const {
  const double score = -detail::normal_quantile(tail / static_cast<double>(2 * dimension()));
  const Vector reach =
      detail::tabulate(dimension(), [&](Index i) { return score * std::sqrt(covariance_(i, i)); });
  return {mean_ - reach, mean_ + reach};
}

BQUAD_INLINE Vector Gaussian::from_unit_cube(Vector uniform) const {
  detail::require_size("uniform", uniform, dimension());
  for (double& value : uniform) {
    value = detail::normal_quantile(detail::require_fraction("uniform", value));
  }
  const Matrix offset = factor_.colour(uniform);
  for (Index axis = 0; axis < dimension(); ++axis) {
    uniform[axis] = mean_[axis] + offset(axis, 0);
  }
  return uniform;
}

BQUAD_INLINE std::complex<double> Gaussian::characteristic(const Vector& frequency,
                                                           const Vector& origin) const {
  detail::require_size("frequency", frequency, dimension());
  double variance = 0;
  double phase = 0;
  for (Index axis = 0; axis < dimension(); ++axis) {
    variance += frequency[axis] *
                detail::dot(detail::column_of(covariance_, axis), frequency.data(), dimension());
    phase += frequency[axis] * (origin.size() > axis ? mean_[axis] - origin[axis] : mean_[axis]);
  }
  return std::polar(std::exp(-variance / 2), phase);
}

BQUAD_INLINE Matrix Gaussian::full_covariance(const Matrix& given, Index size) {
  detail::require_all_finite("covariance", given);
  if (given.cols() == 1) {
    const Vector variances = detail::broadcast(
        "covariance", detail::require_each("covariance", given, detail::require_positive), size);
    return detail::tabulate(size, size,
                            [&](Index i, Index j) { return i == j ? variances[i] : 0; });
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

BQUAD_INLINE std::optional<detail::ScoreDependence> detail::dependence_of(
    const Gaussian& gaussian) {
  if (gaussian.factors()) {
    return std::nullopt;
  }
  const Matrix& covariance = gaussian.covariance();
  const Index size = gaussian.dimension();
  const Vector units = tabulate(size, [&](Index i) { return 1 / std::sqrt(covariance(i, i)); });
  ScoreDependence dependence{{}, tabulate(size, size, [&](Index i, Index j) {
                               return units[i] * covariance(i, j) * units[j];
                             })};
  for (Index axis = 0; axis < size; ++axis) {
    dependence.marginals.push_back(gaussian.marginal(axis));
  }
  return dependence;
}

#ifdef BQUAD_COMPILED
template detail::AnyMeasure detail::erase_measure(const Gaussian&);
#endif

}  // namespace bquad
