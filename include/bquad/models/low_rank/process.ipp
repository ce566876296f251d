#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/models/low_rank/process.hpp>
#include <bquad/models/low_rank/scoring.hpp>
#include <bquad/models/vecchia/process.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE LowRankProcess::LowRankProcess(const LearnedBasis& learned, Observations data,
                                            const Progress& progress)
    : data_(std::move(data)), regression_(fitted_regression(learned, data_, progress)) {
  Solution solution = fitted_solution(regression_, learned, data_, progress);
  own_ = {std::move(solution.estimate), std::move(solution.weights)};
  leave_one_out_ = std::move(solution.leave_one_out);
}

BQUAD_INLINE LowRankProcess::LowRankProcess(std::shared_ptr<const Regression> regression,
                                            Observations sample, Estimate estimate)
    : data_(std::move(sample)), regression_(std::move(regression)) {
  ScoredRows rows = score_rows(*regression_, data_.x, data_.y, {});
  own_ = {std::move(estimate), std::move(rows.weights)};
  leave_one_out_ = std::move(rows.leave_one_out);
}

BQUAD_INLINE Vector LowRankProcess::mean_at(const Points& x) const {
  return regression_->fit_and_weights(regression_->basis().within_reach(x)).col(0);
}

BQUAD_INLINE Prediction LowRankProcess::predict(const Points& x) const {
  const Matrix nearest = regression_->basis().within_reach(x);
  Prediction prediction = regression_->is_iterative()
                              ? Prediction{mean_at(nearest), local_()->predict(nearest).sd}
                              : regression_->predict(nearest);
  const Vector sds = drifts(x, nearest);
  for (Index row = 0; row < x.rows(); ++row) {
    prediction.sd[row] = std::hypot(prediction.sd[row], sds[row]);
  }
  return prediction;
}

BQUAD_INLINE std::shared_ptr<const Process> LowRankProcess::by_neighbourhoods() const {
  const double signal = regression_->amplitude() * regression_->kernel_scale();
  const double nugget = (data_.noise_given() ? 1 : regression_->noise_variance()) / signal;
  return shared_new<const VecchiaProcess>(
      Hyperparameters{regression_->basis().kernel, std::log(nugget)}, data_, AnyMeasure(),
      MeansRule(), 0);
}

BQUAD_INLINE Vector LowRankProcess::drifts(const Points& x, const Matrix& nearest) const {
  const AnyKernel& kernel = regression_->basis().kernel;
  Vector sds = Vector::Zero(x.rows());
  Matrix covariance(1, 1);
  for (Index row = 0; row < x.rows(); ++row) {
    if (x.row(row) != nearest.row(row)) {
      kernel.tile(x.middleRows(row, 1), nearest.middleRows(row, 1), covariance);
      sds[row] = std::sqrt(2 * regression_->amplitude() *
                           std::max(kernel.variance() - covariance(0, 0), 0.0));
    }
  }
  return sds;
}

BQUAD_INLINE IntegralPosterior LowRankProcess::weighted_sum(const WeightedPoints& set) const {
  const WeightedPoints nearest{regression_->basis().within_reach(set.points), set.weights};
  IntegralPosterior posterior = regression_->weighted_sum(nearest, data_.x);
  posterior.model_variance += square(set.weights.dot(drifts(set.points, nearest.points)));
  if (const RowNoise noise(regression_->basis(), regression_->amplitude(), data_);
      noise.precisions.size() > 0) {
    posterior.weights = products_of(posterior.weights, noise.precisions);
  }
  const double squares =
      products_of(data_.y - leave_one_out_.mean, posterior.weights).squaredNorm();
  posterior.residual_variance = residual_variance(
      *regression_,
      {.count = regression_->count(),
       .weighted_squares = squares * regression_->count() / static_cast<double>(data_.size())});
  return posterior;
}

}  // namespace bquad::detail
