#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/models/solution.hpp>
#include <bquad/models/trends/trend.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <cmath>
#include <utility>
#include <vector>

namespace bquad::detail {

/// So many rows of features stay in the cache.
inline constexpr Index trend_block_rows = 512;

/// A row that has less than this share of its variance left by the others is fitted by itself.
inline constexpr double least_freedom = 1e-9;

BQUAD_INLINE double selection_factor(const Trend& trend, Index rows) {
  return std::exp(std::min(2 * trend.log_choices() / static_cast<double>(rows - trend.size()),
                           greatest_exponent));
}

BQUAD_INLINE Vector root_precisions(const Observations& data) {
  if (!data.noise_given() || data.noise.maxCoeff() == 0) {
    return Vector::Ones(data.size());
  }
  const double least = std::max(data.noise.minCoeff(), least_freedom * data.noise.maxCoeff());
  return tabulate(data.size(),
                  [&](Index row) { return std::sqrt(least / std::max(data.noise[row], least)); });
}

BQUAD_INLINE Vector feature_sums(const Trend& trend, const Points& x, const Vector& weights) {
  Vector sums = Vector::Zero(trend.size());
  for_each_range(0, x.rows(), trend_block_rows, [&](Index first, Index rows) {
    add_product(sums, trend.features(x.middleRows(first, rows)), As::transposed,
                ConstBlock(weights).middleRows(first, rows), As::is);
  });
  return sums;
}

BQUAD_INLINE LeastSquares::LeastSquares(Matrix features) : features_(std::move(features)) {
  Matrix gram = Matrix::Zero(features_.cols(), features_.cols());
  add_outer_product(gram, features_, As::transposed);
  factor_ = CholeskyFactor(std::move(gram));
}

BQUAD_INLINE Vector LeastSquares::residuals(Vector values) const {
  for (int solve = 0; solve < 2 && factor_.succeeded(); ++solve) {
    add_product(values, features_, As::is, factor_.solve(transpose_times(features_, values)),
                As::is, -1);
  }
  return values;
}

BQUAD_INLINE TrendProcess::TrendProcess(std::shared_ptr<const Trend> trend, Observations data,
                                        AnyMeasure measure)
    : trend_(std::move(trend)),
      data_(std::move(data)),
      measure_(std::move(measure)),
      roots_(root_precisions(data_)),
      coefficients_(Vector::Zero(trend_->size())),
      residuals_(data_.y) {
  Matrix gram = Matrix::Zero(trend_->size(), trend_->size());
  for_each_range(0, data_.size(), trend_block_rows, [&](Index first, Index rows) {
    const Matrix block =
        scaled_rows(trend_->features(data_.x.middleRows(first, rows)), roots_.segment(first, rows));
    add_outer_product(gram, block, As::transposed);
  });
  factor_ = CholeskyFactor(std::move(gram));
  require<Unsupported>(factor_.succeeded() && data_.size() > trend_->size(),
                       "the rows do not determine the ", trend_->name());
  // The normal equations square the condition number, and a second solve wins the digits back.
  for (int solve = 0; solve < 2; ++solve) {
    const Vector weighted =
        tabulate(data_.size(), [&](Index row) { return residuals_[row] * square(roots_[row]); });
    coefficients_ =
        plus_multiple(factor_.solve(feature_sums(*trend_, data_.x, weighted)), 1, coefficients_);
    residuals_ = data_.y - mean_at(data_.x);
  }
  const Vector pulls = leverages(data_.x);
  held_out_errors_ = tabulate(data_.size(), [&](Index row) {
    return residuals_[row] / std::max(1 - square(roots_[row]) * pulls[row], least_freedom);
  });
  error_variance_ = std::max(
      products_of(held_out_errors_, roots_).squaredNorm() / static_cast<double>(data_.size()),
      data_.noise_given() ? data_.noise.minCoeff() : 0);
}

BQUAD_INLINE Estimate TrendProcess::summary() const {
  const auto freedom = static_cast<double>(data_.size() - trend_->size());
  return {.degrees_of_freedom = freedom,
          .n = data_.size(),
          .kernel = trend_->name(),
          .fit = {.noise_variance = residuals_.squaredNorm() / freedom},
          .warnings = fit_warnings({}, data_)};
}

BQUAD_INLINE Prediction TrendProcess::predict(const Points& x) const {
  Vector sds = leverages(x);
  transform_entries(sds, [&](double leverage) { return std::sqrt(error_variance_ * leverage); });
  return {mean_at(x), sds};
}

BQUAD_INLINE Matrix TrendProcess::deviations(const Points& x, Index count, Random& random) const {
  return std::sqrt(error_variance_) *
         times(trend_->features(x), factor_.finish_solve(random.normals(trend_->size(), count)));
}

BQUAD_INLINE Prediction TrendProcess::leave_one_out() const {
  return {data_.y - held_out_errors_, std::sqrt(error_variance_) * reciprocals_of(roots_)};
}

BQUAD_INLINE IntegralPosterior TrendProcess::weighted_sum(const WeightedPoints& set) const {
  return functional(feature_sums(*trend_, set.points, set.weights));
}

// With W = F_B L^-T, the residuals of the rows B become (I - W W')^-1 r_B without them.
BQUAD_INLINE Vector TrendProcess::held_out_shifts(const Vector& weights,
                                                  const RowGroups& groups) const {
  Vector shifts(std::ssize(groups));
  for (Index g = 0; g < shifts.size(); ++g) {
    const std::vector<Index>& rows = groups[g];
    const Vector roots = select_rows(roots_, rows);
    Matrix white = scaled_rows(trend_->features(select_rows(data_.x, rows)), roots);
    solve_triangular_rows(factor_.lower(), white);
    const bool few = white.rows() <= white.cols();  // otherwise Woodbury's form is the smaller
    const Index size = std::min(white.rows(), white.cols());
    Matrix freedom = Matrix::Zero(size, size);
    add_to_diagonal(freedom, 1);
    add_outer_product(freedom, white, few ? As::is : As::transposed, -1);
    const CholeskyFactor factor(std::move(freedom));
    if (!factor.succeeded() || factor.smallest_pivot() < least_freedom) {
      shifts[g] = infinity;
      continue;
    }
    const Matrix residuals = scaled_rows(select_rows(residuals_, rows), roots);
    const Matrix errors =
        few ? factor.solve(residuals)
            : plus_multiple(times(white, factor.solve(transpose_times(white, residuals))), 1,
                            residuals);
    shifts[g] =
        sum_of(roots.size(), [&](Index i) { return weights[rows[i]] * errors(i, 0) / roots[i]; });
  }
  return shifts;
}

BQUAD_INLINE Vector TrendProcess::evaluate(const Points& x, const Vector& coefficients) const {
  Vector values(x.rows());
  parallel_ranges(x.rows(), trend_block_rows, static_cast<double>(trend_->size()),
                  [&](Index first, Index rows) {
                    std::copy_n(
                        times(trend_->features(x.middleRows(first, rows)), coefficients).data(),
                        rows, values.data() + first);
                  });
  return values;
}

BQUAD_INLINE Vector TrendProcess::leverages(const Points& x) const {
  Vector values(x.rows());
  for_each_range(0, x.rows(), trend_block_rows, [&](Index first, Index rows) {
    Matrix white = trend_->features(x.middleRows(first, rows));
    solve_triangular_rows(factor_.lower(), white);
    std::copy_n(row_products(white, white).data(), rows, values.data() + first);
  });
  return values;
}

BQUAD_INLINE IntegralPosterior TrendProcess::functional(const Vector& means) const {
  const Vector influence = products_of(evaluate(data_.x, factor_.solve(means)), roots_);
  const Vector weights = products_of(influence, roots_);
  const double selection = selection_factor(*trend_, data_.size());
  return {.weights = weights,
          .mean = means.dot(coefficients_),
          .model_variance = selection * error_variance_ * influence.squaredNorm(),
          .residual_variance = selection * products_of(weights, held_out_errors_).squaredNorm()};
}

BQUAD_INLINE Quadrature TrendProcess::quadrature(const AnyMeasure& measure) const {
  const FeatureMeans means = trend_->means(measure);
  IntegralPosterior posterior = functional(means.values);
  posterior.numerical_variance = transpose_times(means.deviations, coefficients_).squaredNorm();
  Estimate estimate = summary();
  estimate.method = means.method;
  return {with_integral(std::move(estimate), posterior), std::move(posterior.weights)};
}

}  // namespace bquad::detail
