#pragma once

#include <bquad/models/training/search_space.hpp>
#include <bquad/models/trends/trend.hpp>
#include <bquad/operators/embedding.hpp>
#include <memory>
#include <optional>

namespace bquad::detail {

/// Least squares gives slopes the weight of values at a step of this many spreads, at first. A
/// misfit of degree 3 or 4 changes by about its own size over it.
inline constexpr double first_reach = 0.3;

/// A trend's features are smooth over such lengths, whatever its degree or frequency.
Vector trend_scales(const Observations& data);

/// The trend's features at the rows of `stacked(data, first_reach)`.
Matrix stacked_features(const Trend& trend, const Observations& data);

/// The reach at which the trend misses slopes and values by as much. So each has its own noise.
double balanced_reach(const std::shared_ptr<const Trend>& trend, const Observations& data);

/// A kernel or a trend that is fitted to gradients as well as values. A row is held out together
/// with its gradient, which would otherwise give its value away.
class SlopedProcess final : public Process {
 public:
  /// The kernel is `Differentiated`.
  SlopedProcess(const Hyperparameters& found, Observations data, const MeansRule& rule,
                const Execution& execution = {});
  SlopedProcess(const std::shared_ptr<const Trend>& trend, Observations data,
                const AnyMeasure& measure);

  [[nodiscard]] const Observations& data() const override { return data_; }
  [[nodiscard]] Estimate summary() const override { return by_rows(stacked_->summary()); }
  [[nodiscard]] BQUAD_INLINE Vector mean_at(const Points& x) const override;
  [[nodiscard]] BQUAD_INLINE double mean_terms() const override;
  [[nodiscard]] BQUAD_INLINE Prediction predict(const Points& x) const override;
  [[nodiscard]] BQUAD_INLINE Matrix deviations(const Points& x, Index count,
                                               Random& random) const override;
  [[nodiscard]] BQUAD_INLINE double unexplained_variance() const override;
  [[nodiscard]] Prediction leave_one_out() const override { return held_out_; }
  [[nodiscard]] Quadrature integral() const override { return by_rows(stacked_->integral()); }
  [[nodiscard]] BQUAD_INLINE std::optional<Quadrature> integral_over(
      const AnyMeasure& other) const override;
  [[nodiscard]] Matrix variance_shares() const override { return stacked_->variance_shares(); }
  [[nodiscard]] BQUAD_INLINE IntegralPosterior
  weighted_sum(const WeightedPoints& set) const override;
  [[nodiscard]] BQUAD_INLINE Vector held_out_shifts(const Vector& weights,
                                                    const RowGroups& groups) const override;

 private:
  void hold_rows_out();

  [[nodiscard]] double residual_variance(const Vector& weights) const;

  /// What the stacked process says, with its checks made on whole rows.
  [[nodiscard]] Estimate by_rows(Estimate estimate) const;
  [[nodiscard]] Quadrature by_rows(Quadrature integral) const;

  Observations data_;
  std::unique_ptr<const Process> stacked_;
  double selection_ = 1;
  /// For each row, the stacked rows of its value and its slopes.
  RowGroups entries_;
  Prediction held_out_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/sloped_process.ipp>
#endif
