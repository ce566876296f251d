#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/models/low_rank/regression.hpp>
#include <bquad/models/training/likelihood.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <cmath>
#include <optional>
#include <stdexcept>

namespace bquad::detail {

BQUAD_INLINE Regression::Regression(std::shared_ptr<const Basis> basis, Sums sums,
                                    const RegressionSettings& settings)
    : basis_(std::move(basis)), sums_(std::move(sums)), settings_(settings) {
  sums_.move_shift(settings.has_mean ? sums_.shift + sums_.total / sums_.weight : 0);
  const NormalEquations equations = basis_->equations(sums_);
  // Sums over the rows and the features round more than one factor of a Gram matrix does.
  const double least_ridge = 1e-12 * std::max(1.0, std::floor(sums_.weight) / 500);
  const double floor =
      std::max(least_ridge * kernel_scale(), settings.learn_noise ? basis_->tail : 0);
  solve(equations, std::max(settings.ridge, floor));
  // MacKay's fixed point for the noise, which needs a solve or two where a search needs many.
  for (int round = 0; round < 12 && settings.learn_noise; ++round) {
    const double next = std::max(
        residual_squares_ / std::max(sums_.count - effective_parameters_, 1.0) / settings.amplitude,
        floor);
    const double before = ridge_;
    if (std::abs(std::log(next / ridge_)) < (solver_.factor ? 0.03 : 0.5) ||
        (next < ridge_ && shortfall() > 1e-6) ||  // with less noise, it would stall sooner
        (solve(equations, next), ridge_ == before)) {
      break;
    }
  }
  sums_.gram = sums_.values = sums_.ones = Vector();
}

BQUAD_INLINE double Regression::kernel_scale() const {
  return basis_->kernel.stationary() ? basis_->kernel.variance()
                                     : variances(basis_->kernel, basis_->points).mean();
}

BQUAD_INLINE double Regression::jitter() const {
  return settings_.learn_noise ? 0 : settings_.amplitude * (ridge_ - settings_.ridge);
}

BQUAD_INLINE double Regression::mean() const {
  return sums_.shift + constant_[0] + basis_->means.values.dot(coefficients_[0]);
}

BQUAD_INLINE double Regression::model_variance() const {
  return settings_.amplitude *
         (basis_->means.unexplained +
          ridge_ * (basis_->means.values.dot(coefficients_[1]) + constant_[1]));
}

BQUAD_INLINE double Regression::numerical_variance() const {
  const BasisMeans& means = basis_->means;
  // With a small ridge, the solve magnifies an error in F'F.
  const double magnified =
      basis_->rounding * sums_.weight * kernel_scale() * coefficients_[1].norm();
  return settings_.amplitude * (means.error + basis_->tail / sums_.count +
                                magnified * ridge_ * coefficients_[1].norm()) +
         square(magnified * coefficients_[0].norm()) +
         Vector(transpose_times(means.deviations, coefficients_[0])).squaredNorm();
}

BQUAD_INLINE Matrix Regression::fit_and_weights(const Points& x) const {
  Matrix values = evaluator_()(x);
  for (Index row = 0; row < x.rows(); ++row) {
    values(row, 0) += sums_.shift + constant_[0];
    values(row, 1) += constant_[1];
  }
  return values;
}

BQUAD_INLINE Vector Regression::leverages(const Points& x) const {
  if (!is_small()) {
    return Vector::Constant(x.rows(), effective_parameters_ / sums_.weight);
  }
  Vector result(x.rows());
  for_each_range(0, x.rows(), Basis::block_rows, [&](Index first, Index rows) {
    std::copy_n(leverages_of(basis_->features(x.middleRows(first, rows))).data(), rows,
                result.data() + first);
  });
  return result;
}

BQUAD_INLINE Prediction Regression::predict(const Points& x) const {
  basis_->require_within_reach(x);
  Prediction prediction{copy_of_column(fit_and_weights(x), 0), Vector(x.rows())};
  for_each_range(0, x.rows(), Basis::block_rows, [&](Index first, Index rows) {
    const Matrix features = basis_->features(x.middleRows(first, rows));
    const Vector pulls = leverages_of(features);
    const Vector missed = basis_->unexplained_variances(x.middleRows(first, rows), features);
    for (Index i = 0; i < rows; ++i) {
      prediction.sd[first + i] =
          std::sqrt(settings_.amplitude * std::max(ridge_ * pulls[i] + missed[i], 0.0));
    }
  });
  return prediction;
}

BQUAD_INLINE Matrix Regression::deviations(const Points& x, Index count, Random& random) const {
  const double root = std::sqrt(settings_.amplitude);
  if (!solver_.factor) {
    Vector sds = leverages(x);
    transform_entries(sds, [&](double pull) { return root * std::sqrt(ridge_ * pull); });
    return scaled_rows(random.normals(x.rows(), count), sds);
  }
  const Matrix features = basis_->features(x);
  Matrix draws =
      times(features, solver_.factor->finish_solve(random.normals(features.cols(), count)));
  add_product(draws, unexplained_constant(features), As::is, random.normals(1, count), As::is,
              std::sqrt(constant_variance_));
  Vector missed = basis_->unexplained_variances(x, features);
  transform_entries(missed,
                    [&](double variance) { return root * std::sqrt(std::max(variance, 0.0)); });
  Matrix whole = scaled_rows(random.normals(x.rows(), count), missed);
  add_multiple(whole.data(), root * std::sqrt(ridge_), draws.data(), whole.size());
  return whole;
}

BQUAD_INLINE IntegralPosterior Regression::weighted_sum(const WeightedPoints& set,
                                                        const Points& rows) const {
  basis_->require_within_reach(set.points);
  const Matrix features = basis_->features(set.points);
  const Vector means = transpose_times(features, set.weights);
  const double constant = constant_variance_ * (1 - means.dot(solved_ones_));
  Vector coefficients = solver_.solve(means);
  add_multiple(coefficients.data(), -constant, solved_ones_.data(), coefficients.size());
  const double unexplained =
      largest_magnitude(basis_->unexplained_variances(set.points, features)) == 0
          ? 0
          : kernel_quadratic_form(basis_->kernel, set.points, set.weights) - means.squaredNorm();
  const Matrix values = basis_->evaluator(coefficients)(rows);
  return {.weights = tabulate(rows.rows(), [&](Index row) { return values(row, 0) + constant; }),
          .mean = sums_.shift + constant_[0] + means.dot(coefficients_[0]),
          .model_variance =
              settings_.amplitude * (unexplained + ridge_ * (means.dot(coefficients) + constant))};
}

BQUAD_INLINE bool Regression::is_small() const {
  const auto size = static_cast<double>(basis_->size());
  return settings_.has_mean && solver_.factor && sums_.count < 50 * size &&
         sums_.count * size * size < 5e10;
}

BQUAD_INLINE Vector Regression::leverages_of(const Matrix& features) const {
  Vector pulls;
  if (solver_.factor) {
    Matrix white = features;
    solve_triangular_rows(solver_.factor->lower(), white);
    pulls = row_products(white, white);
  } else {
    pulls = row_products(features, transposed(solver_.solve(transposed(features))));
  }
  const Vector rest = unexplained_constant(features);
  return tabulate(pulls.size(),
                  [&](Index i) { return pulls[i] + constant_variance_ * square(rest[i]); });
}

BQUAD_INLINE Vector Regression::unexplained_constant(const Matrix& features) const {
  const Matrix explained = times(features, solved_ones_);
  return tabulate(features.rows(), [&](Index row) { return 1 - explained(row, 0); });
}

BQUAD_INLINE void Regression::solve(const NormalEquations& equations, double ridge) {
  std::optional<RidgeSolver> solver;
  while (!(solver = equations.solver(ridge))) {
    require<std::runtime_error>((ridge *= 10) < sums_.weight * kernel_scale(),
                                "the features' Gram matrix could not be factored");
  }
  solver_ = std::move(*solver);
  ridge_ = ridge;
  Matrix sides(basis_->size(), 3);
  set_column(sides, 0, equations.values);
  set_column(sides, 1, basis_->means.values);
  set_column(sides, 2, equations.ones);
  const Matrix solved = solver_.solve(sides);
  coefficients_ = {copy_of_column(solved, 0), copy_of_column(solved, 1)};
  solved_ones_ = copy_of_column(solved, 2);
  // Where the features span a constant, this pivot is rounding, and any small value serves.
  constant_variance_ =
      settings_.has_mean
          ? 1 / std::max(sums_.weight - equations.ones.dot(solved_ones_), 1e-13 * sums_.weight)
          : 0;
  constant_ = {constant_variance_ * (sums_.total - equations.ones.dot(coefficients_[0])),
               constant_variance_ * (1 - equations.ones.dot(coefficients_[1]))};
  Matrix both(basis_->size(), 2);
  for (Index column = 0; column < 2; ++column) {
    add_multiple(coefficients_[column].data(), -constant_[column], solved_ones_.data(),
                 solved_ones_.size());
    set_column(both, column, coefficients_[column]);
  }
  const double explained = equations.values.dot(coefficients_[0]) + sums_.total * constant_[0];
  residual_squares_ =
      std::max(sums_.squares - explained - ridge * coefficients_[0].squaredNorm(), 0.0);
  effective_parameters_ = settings_.has_mean ? count_effective_parameters() : 0;
  evaluator_ = Lazy<Basis::Evaluator>([basis = basis_, both] { return basis->evaluator(both); });
}

BQUAD_INLINE double Regression::count_effective_parameters() const {
  if (is_small()) {
    return 1 + static_cast<double>(basis_->size()) -
           ridge_ * solver_.factor->inverse_diagonal().sum();
  }
  const Vector probe = Random(0).normals(basis_->size());
  return std::clamp(1 + probe.squaredNorm() - ridge_ * probe.dot(Vector(solver_.solve(probe))), 1.0,
                    sums_.count / 2);
}

}  // namespace bquad::detail
