#pragma once

#include <bquad/models/low_rank/process.hpp>
#include <bquad/models/low_rank/scoring.hpp>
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
  regression_->basis().require_within_reach(x);
  return regression_->fit_and_weights(x).col(0);
}

BQUAD_INLINE IntegralPosterior LowRankProcess::weighted_sum(const WeightedPoints& set) const {
  IntegralPosterior posterior = regression_->weighted_sum(set, data_.x);
  if (const RowNoise noise(regression_->basis(), regression_->amplitude(), data_);
      noise.precisions.size() > 0) {
    posterior.weights.array() *= noise.precisions.array();
  }
  const double squares =
      posterior.weights.cwiseProduct(data_.y - leave_one_out_.mean).squaredNorm();
  posterior.residual_variance = residual_variance(
      *regression_,
      {.count = regression_->count(),
       .weighted_squares = squares * regression_->count() / static_cast<double>(data_.size())});
  return posterior;
}

}  // namespace bquad::detail
