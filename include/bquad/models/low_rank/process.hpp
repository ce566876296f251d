#pragma once

#include <bquad/models/low_rank/model.hpp>
#include <bquad/models/process.hpp>
#include <memory>

namespace bquad::detail {

/// A kernel, by way of a basis of features.
class LowRankProcess final : public Process {
 public:
  /// Makes both passes over the rows.
  LowRankProcess(const LearnedBasis& learned, Observations data, const Progress& progress);

  /// For a stream, whose own passes gave the estimate. The sample stands for its rows.
  LowRankProcess(std::shared_ptr<const Regression> regression, Observations sample,
                 Estimate estimate);

  [[nodiscard]] const Observations& data() const override { return data_; }
  [[nodiscard]] Estimate summary() const override { return own_.estimate; }
  [[nodiscard]] BQUAD_INLINE Vector mean_at(const Points& x) const override;
  [[nodiscard]] BQUAD_INLINE Prediction predict(const Points& x) const override;
  [[nodiscard]] Matrix deviations(const Points& x, Index count, Random& random) const override {
    return regression_->deviations(regression_->basis().within_reach(x), count, random);
  }
  [[nodiscard]] Prediction leave_one_out() const override { return leave_one_out_; }
  [[nodiscard]] Quadrature integral() const override { return own_; }
  [[nodiscard]] BQUAD_INLINE IntegralPosterior
  weighted_sum(const WeightedPoints& set) const override;

 private:
  /// Beyond its basis's reach, the function is held at its value at the `nearest` points within it.
  /// This is how far it may drift from there: the prior's sd of the difference.
  [[nodiscard]] Vector drifts(const Points& x, const Matrix& nearest) const;

  /// The same kernel and noise, solved by neighbourhoods.
  [[nodiscard]] std::shared_ptr<const Process> by_neighbourhoods() const;

  Observations data_;
  std::shared_ptr<const Regression> regression_;
  Quadrature own_;
  Prediction leave_one_out_;
  /// It gives the sds where each would cost an iterative solve.
  Lazy<std::shared_ptr<const Process>> local_{[this] { return by_neighbourhoods(); }};
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/low_rank/process.ipp>
#endif
