#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/kernels/erased/differentiated.hpp>
#include <bquad/models/exact_process.hpp>
#include <bquad/models/sloped_process.hpp>
#include <bquad/models/solution.hpp>
#include <cmath>
#include <string>
#include <utility>

namespace bquad::detail {

/// A trend on stacked points.
class StackedTrend final : public Trend {
 public:
  StackedTrend(std::shared_ptr<const Trend> trend, const Observations& data)
      : trend_(std::move(trend)), scales_(trend_scales(data)) {}

  [[nodiscard]] std::string name() const override { return trend_->name(); }
  [[nodiscard]] Index size() const override { return trend_->size(); }
  [[nodiscard]] Matrix features(const Points& x) const override {
    return differentiate([&](const Points& at) { return trend_->features(at); }, x, scales_);
  }
  [[nodiscard]] FeatureMeans means(const AnyMeasure& measure) const override {
    return trend_->means(measure);
  }
  [[nodiscard]] Matrix variance_shares(const Vector& coefficients) const override {
    return trend_->variance_shares(coefficients);
  }
  [[nodiscard]] double log_choices() const override { return trend_->log_choices(); }

 private:
  std::shared_ptr<const Trend> trend_;
  Vector scales_;
};

BQUAD_INLINE Vector trend_scales(const Observations& data) { return slope_steps(data) / 8; }

BQUAD_INLINE Matrix stacked_features(const Trend& trend, const Observations& data) {
  return data.has_gradients() ? differentiate([&](const Points& x) { return trend.features(x); },
                                              stacked(data, first_reach).x, trend_scales(data))
                              : trend.features(data.x);
}

BQUAD_INLINE double balanced_reach(const std::shared_ptr<const Trend>& trend,
                                   const Observations& data) {
  // Beyond these the normal equations lose the lighter kind, which then hardly matters.
  constexpr double least_reach = 1e-4;
  constexpr double greatest_reach = 1e2;
  constexpr int rounds = 2;
  const auto terms = shared_new<const StackedTrend>(trend, data);
  double reach = first_reach;
  for (int round = 0; round < rounds && data.count() > data.size(); ++round) {
    const Observations all = stacked(data, reach);
    try {
      Vector errors = all.y - TrendProcess(terms, all, {}).leave_one_out().mean;
      multiply_entries(errors.data(), root_precisions(all).data(), errors.size());
      reach = std::clamp(reach * (root_mean_square(errors.head(data.size())) + epsilon) /
                             (root_mean_square(errors.tail(all.slopes)) + epsilon),
                         least_reach, greatest_reach);
    } catch (const Unsupported&) {  // the terms are not determined at this reach
      return first_reach;
    }
  }
  return reach;
}

BQUAD_INLINE SlopedProcess::SlopedProcess(const Hyperparameters& found, Observations data,
                                          const MeansRule& rule, const Execution& execution)
    : data_(std::move(data)),
      stacked_(std::make_unique<const ExactProcess>(found, stacked(data_), rule, execution)) {
  hold_rows_out();
  const ExactGp& gp = *stacked_->exact();
  const Matrix precision = gp.precision();
  for (Index row = 0; row < data_.size(); ++row) {
    const std::vector<Index>& entries = entries_[row];
    const Index size = std::ssize(entries);
    const CholeskyFactor factor(
        tabulate(size, size, [&](Index i, Index j) { return precision(entries[i], entries[j]); }));
    if (factor.succeeded()) {
      held_out_.sd[row] =
          std::sqrt(gp.amplitude()) * Vector(factor.whiten(Vector(Vector::Unit(size, 0)))).norm();
    }
  }
}

BQUAD_INLINE SlopedProcess::SlopedProcess(const std::shared_ptr<const Trend>& trend,
                                          Observations data, const AnyMeasure& measure)
    : data_(std::move(data)),
      stacked_(std::make_unique<const TrendProcess>(shared_new<const StackedTrend>(trend, data_),
                                                    stacked(data_, balanced_reach(trend, data_)),
                                                    measure)),
      selection_(selection_factor(*trend, data_.count())) {
  hold_rows_out();
}

BQUAD_INLINE Vector SlopedProcess::mean_at(const Points& x) const {
  return stacked_->mean_at(as_values(x));
}

BQUAD_INLINE double SlopedProcess::mean_terms() const {
  return stacked_->exact() != nullptr ? static_cast<double>(data_.x.cols() * data_.count())
                                      : stacked_->mean_terms();
}

BQUAD_INLINE Prediction SlopedProcess::predict(const Points& x) const {
  return stacked_->predict(as_values(x));
}

BQUAD_INLINE Matrix SlopedProcess::deviations(const Points& x, Index count, Random& random) const {
  return stacked_->deviations(as_values(x), count, random);
}

BQUAD_INLINE double SlopedProcess::unexplained_variance() const {
  return stacked_->exact() != nullptr ? 0 : square(held_out_.sd.minCoeff());
}

BQUAD_INLINE std::optional<Quadrature> SlopedProcess::integral_over(const AnyMeasure& other) const {
  return by_rows(stacked_->integral_over(other).value());
}

BQUAD_INLINE IntegralPosterior SlopedProcess::weighted_sum(const WeightedPoints& set) const {
  IntegralPosterior posterior = stacked_->weighted_sum({as_values(set.points), set.weights});
  posterior.residual_variance =
      std::max(posterior.residual_variance, residual_variance(posterior.weights));
  return posterior;
}

BQUAD_INLINE Vector SlopedProcess::held_out_shifts(const Vector& weights,
                                                   const RowGroups& groups) const {
  RowGroups entries(groups.size());
  for (std::size_t g = 0; g < groups.size(); ++g) {
    for (const Index row : groups[g]) {
      entries[g].insert(entries[g].end(), entries_[row].begin(), entries_[row].end());
    }
  }
  return stacked_->held_out_shifts(
      join(weights, Vector::Zero(stacked_->data().size() - weights.size())), entries);
}

BQUAD_INLINE void SlopedProcess::hold_rows_out() {
  Index next = data_.size();
  for (Index row = 0; row < data_.size(); ++row) {
    entries_.push_back({row});
    for (const double slope : copy_of_row(data_.gradients, row)) {
      if (is_finite(slope)) {
        entries_.back().push_back(next++);
      }
    }
  }
  const Vector errors = stacked_->held_out_shifts(stacked_->data().ones(), entries_);
  require<Unsupported>(all_finite(errors), "the other rows do not determine each row's value");
  const Vector roots = root_precisions(data_);
  held_out_ = {data_.y - errors, std::max(root_mean_square(products_of(errors, roots)),
                                          std::sqrt(stacked_->unexplained_variance())) *
                                     reciprocals_of(roots)};
}

BQUAD_INLINE double SlopedProcess::residual_variance(const Vector& weights) const {
  return selection_ * stacked_->held_out_shifts(weights, entries_).squaredNorm();
}

BQUAD_INLINE Estimate SlopedProcess::by_rows(Estimate estimate) const {
  estimate.n = data_.size();
  estimate.degrees_of_freedom = std::min(estimate.degrees_of_freedom, data_.degrees_of_freedom());
  if (const ExactGp* gp = stacked_->exact()) {
    estimate.fit.lengthscales.conservativeResize(data_.x.cols());
    estimate.fit.signal_variance = gp->amplitude() * gp->kernel().parameters().front().value;
    estimate.fit.noise_variance = gp->amplitude() * gp->settings().noise.head(data_.size()).mean();
  }
  summarise_leave_one_out(estimate.fit, held_out_, data_.y);
  std::erase_if(estimate.warnings, [](const Warning& each) { return each.code == "few_points"; });
  warn_all(estimate.warnings, fit_warnings({}, data_));
  return estimate;
}

BQUAD_INLINE Quadrature SlopedProcess::by_rows(Quadrature integral) const {
  Estimate& estimate = integral.estimate;
  estimate = by_rows(estimate);
  estimate.sd = std::max(estimate.sd, std::sqrt(residual_variance(integral.weights) +
                                                square(estimate.numerical_error)));
  return integral;
}

}  // namespace bquad::detail
