#pragma once

#include <algorithm>
#include <bquad/kernels/tiled.hpp>
#include <bquad/models/likelihood.hpp>
#include <bquad/models/low_rank/regression.hpp>
#include <bquad/numerics/dense.hpp>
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
  return sums_.shift + constant_[0] + basis_->means.values.dot(coefficients_.col(0));
}

BQUAD_INLINE double Regression::model_variance() const {
  return settings_.amplitude *
         (basis_->means.unexplained +
          ridge_ * (basis_->means.values.dot(coefficients_.col(1)) + constant_[1]));
}

BQUAD_INLINE double Regression::numerical_variance() const {
  const BasisMeans& means = basis_->means;
  // With a small ridge, the solve magnifies an error in F'F.
  const double magnified =
      basis_->rounding * sums_.weight * kernel_scale() * coefficients_.col(1).norm();
  return settings_.amplitude * (means.error + basis_->tail / sums_.count +
                                magnified * ridge_ * coefficients_.col(1).norm()) +
         square(magnified * coefficients_.col(0).norm()) +
         transpose_times(means.deviations, coefficients_.col(0)).squaredNorm();
}

BQUAD_INLINE Matrix Regression::fit_and_weights(const Points& x) const {
  Matrix values = evaluator_()(x);
  values.col(0).array() += sums_.shift + constant_[0];
  values.col(1).array() += constant_[1];
  return values;
}

BQUAD_INLINE Vector Regression::leverages(const Points& x) const {
  if (!is_small()) {
    return Vector::Constant(x.rows(), effective_parameters_ / sums_.weight);
  }
  Vector result(x.rows());
  for_each_range(0, x.rows(), Basis::block_rows, [&](Index first, Index rows) {
    result.segment(first, rows) = leverages_of(basis_->features(x.middleRows(first, rows)));
  });
  return result;
}

BQUAD_INLINE Prediction Regression::predict(const Points& x) const {
  basis_->require_within_reach(x);
  Prediction prediction{fit_and_weights(x).col(0), Vector(x.rows())};
  for_each_range(0, x.rows(), Basis::block_rows, [&](Index first, Index rows) {
    const Matrix features = basis_->features(x.middleRows(first, rows));
    prediction.sd.segment(first, rows) =
        ridge_ * leverages_of(features) +
        basis_->unexplained_variances(x.middleRows(first, rows), features);
  });
  prediction.sd = (settings_.amplitude * prediction.sd.cwiseMax(0)).cwiseSqrt();
  return prediction;
}

BQUAD_INLINE Matrix Regression::deviations(const Points& x, Index count, Random& random) const {
  const double root = std::sqrt(settings_.amplitude);
  if (!solver_.factor) {
    return root * (ridge_ * leverages(x)).cwiseSqrt().asDiagonal() *
           random.normals(x.rows(), count);
  }
  const Matrix features = basis_->features(x);
  Matrix draws =
      times(features, solver_.factor->finish_solve(random.normals(features.cols(), count)));
  add_product(draws, 1 - times(features, solved_ones_).array(), As::is, random.normals(1, count),
              As::is, std::sqrt(constant_variance_));
  const Vector missed = basis_->unexplained_variances(x, features).cwiseMax(0).cwiseSqrt();
  return root * (std::sqrt(ridge_) * draws + missed.asDiagonal() * random.normals(x.rows(), count));
}

BQUAD_INLINE IntegralPosterior Regression::weighted_sum(const WeightedPoints& set,
                                                        const Points& rows) const {
  basis_->require_within_reach(set.points);
  const Matrix features = basis_->features(set.points);
  const Vector means = transpose_times(features, set.weights);
  const double constant = constant_variance_ * (1 - means.dot(solved_ones_));
  const Vector coefficients = solver_.solve(means) - constant * solved_ones_;
  const double unexplained =
      basis_->unexplained_variances(set.points, features).isZero(0)
          ? 0
          : kernel_quadratic_form(basis_->kernel, set.points, set.weights) - means.squaredNorm();
  return {.weights = basis_->evaluator(coefficients)(rows).col(0).array() + constant,
          .mean = sums_.shift + constant_[0] + means.dot(coefficients_.col(0)),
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
    pulls = white.rowwise().squaredNorm();
  } else {
    pulls = features.cwiseProduct(solver_.solve(features.transpose()).transpose()).rowwise().sum();
  }
  return pulls.array() + constant_variance_ * (1 - times(features, solved_ones_).array()).square();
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
  sides.col(0) = equations.values;
  sides.col(1) = basis_->means.values;
  sides.col(2) = equations.ones;
  const Matrix solved = solver_.solve(sides);
  solved_ones_ = solved.col(2);
  // Where the features span a constant, this pivot is rounding, and any small value serves.
  constant_variance_ =
      settings_.has_mean
          ? 1 / std::max(sums_.weight - equations.ones.dot(solved_ones_), 1e-13 * sums_.weight)
          : 0;
  constant_ = {constant_variance_ * (sums_.total - equations.ones.dot(solved.col(0))),
               constant_variance_ * (1 - equations.ones.dot(solved.col(1)))};
  coefficients_ = solved.leftCols(2);
  for (Index column = 0; column < 2; ++column) {
    coefficients_.col(column) -= constant_[column] * solved_ones_;
  }
  const double explained = equations.values.dot(coefficients_.col(0)) + sums_.total * constant_[0];
  residual_squares_ =
      std::max(sums_.squares - explained - ridge * coefficients_.col(0).squaredNorm(), 0.0);
  effective_parameters_ = settings_.has_mean ? count_effective_parameters() : 0;
  evaluator_ = Lazy<Basis::Evaluator>(
      [basis = basis_, coefficients = coefficients_] { return basis->evaluator(coefficients); });
}

BQUAD_INLINE double Regression::count_effective_parameters() const {
  if (is_small()) {
    return 1 + static_cast<double>(basis_->size()) - ridge_ * solver_.factor->inverse().trace();
  }
  const Vector probe = Random(0).normals(basis_->size());
  return std::clamp(1 + probe.dot(probe - ridge_ * solver_.solve(probe)), 1.0, sums_.count / 2);
}

}  // namespace bquad::detail
