#pragma once

#include <algorithm>
#include <bquad/active/rare/limit_state.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/empirical.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <cmath>
#include <vector>

namespace bquad::detail {

/// The process works in units of so many sds, which suit a limit that lies far out.
inline constexpr double limit_unit = 2;

/// A process of more rows would make each step slow, so those nearest the limit are kept.
inline constexpr Index most_limit_rows = 400;

BQUAD_INLINE Eigen::ArrayXd chance_of_wrong_side(const Prediction& prediction, double caution) {
  return (prediction.mean.array().abs() / (caution * prediction.sd.array() + square(epsilon)))
      .unaryExpr([](double score) { return normal_cdf(-score); });
}

BQUAD_INLINE LimitState::LimitState(std::shared_ptr<const StandardMeasure> measure,
                                    const Matrix& points, const Vector& margins, double origin,
                                    std::uint64_t seed)
    : measure_(std::move(measure)), seed_(seed) {
  fit(points, margins, origin);
  approach();
  constexpr Index rough_size = 4096;
  const Nodes rough = nodes(rough_size, 99);
  const Prediction prediction = predict(rough.points);
  const Eigen::ArrayXd wrong = chance_of_wrong_side(prediction, 1);
  for (Index row = 0; row < wrong.size(); ++row) {
    const double weight = std::exp(rough.log_weights[row]);
    probability_ += prediction.mean[row] < 0 ? weight : 0;
    doubt_ += weight * wrong[row];
  }
}

BQUAD_INLINE void LimitState::fit(const Matrix& points, const Vector& margins, double origin) {
  // The first rows stay too, since a search spreads those over the whole measure.
  Vector remoteness = margins.cwiseAbs();
  remoteness.head(std::min(margins.size(), most_limit_rows / 4)).setZero();
  std::vector<Index> rows = ascending_order(remoteness);
  rows.resize(std::min(margins.size(), most_limit_rows));
  const Vector kept = select_rows(margins, rows);
  const double typical =
      std::max(EmpiricalLaw(kept.cwiseAbs(), Vector::Ones(kept.size())).quantile(0.75),
               epsilon * kept.lpNorm<Eigen::Infinity>());
  const double unit = typical > 0 ? typical : 1;
  const Eigen::ArrayXd scaled = kept / unit;
  const Matrix x = select_rows(points, rows) / limit_unit;

  // Any increasing warp that keeps 0 gives the same events. Its Jacobian joins the loss.
  double least = infinity;
  const auto consider = [&](const Vector& y, double log_jacobian) {
    using Kernel = LocalShape::Kernel;
    constexpr Index steps = 30;
    const LocalRows data{x, y, Vector::Zero(y.size())};
    LocalProcess process =
        best_local_process(data, {}, {Kernel::rbf, Kernel::matern52, Kernel::matern32}, steps);
    // Too few rows for every product of two inputs may yet fix each input's own square.
    if (x.rows() < quadratic_terms(x.cols())) {
      LocalProcess additive(data, {.kernel = process.shape().kernel, .is_additive = true}, steps);
      if (additive.loss() < process.loss()) {
        process = std::move(additive);
      }
    }
    if (process.loss() - log_jacobian < least) {
      least = process.loss() - log_jacobian;
      process_ = std::move(process);
    }
  };
  consider(scaled, 0);
  // Values that span orders of magnitude are smoother as logarithms, or if they change sign,
  // through asinh.
  if (const Eigen::ArrayXd ratios = -kept / origin; origin != 0 && (ratios > -1).all()) {
    const Eigen::ArrayXd logs = ratios.log1p();
    consider(-origin / unit * logs, -logs.sum());
  } else {
    constexpr double knee = 0.3;
    consider((scaled / knee).unaryExpr([](double ratio) { return knee * std::asinh(ratio); }),
             -(scaled / knee).square().log1p().sum() / 2);
  }
}

BQUAD_INLINE Vector LimitState::mean_at(const Matrix& points) const {
  return process_.mean_at(points / limit_unit);
}

BQUAD_INLINE Prediction LimitState::predict(const Matrix& points) const {
  return {mean_at(points), process_.sd_at(points / limit_unit)};
}

BQUAD_INLINE Matrix LimitState::covariance(const Matrix& points, const Matrix& pending) const {
  LocalProcess process = process_;
  process.expect(pending / limit_unit);
  return process.covariance(points / limit_unit);
}

BQUAD_INLINE Nodes LimitState::nodes(Index count, Index replicate) const {
  if (const std::optional<WeightedPoints>& atoms = measure_->atoms()) {
    return {measure_->from_user(atoms->points), atoms->weights.array().log()};
  }
  Nodes nodes = mixture_.nodes(count, seed_, replicate);
  nodes.log_weights +=
      measure_->log_weights(nodes.points) - nodes.points.rowwise().squaredNorm() / 2;
  nodes.points = measure_->snapped(nodes.points);
  return nodes;
}

BQUAD_INLINE void LimitState::approach() {
  constexpr Index sample_size = 4096;
  constexpr Index parts = 8;
  constexpr int most_levels_passed = 12;
  constexpr double kept_share = 0.1;
  constexpr double caution = 2;
  constexpr double inputs_for_half = 50;
  // The wide parts never leave, so that a region that one level missed can be found by the next.
  const Index dimension = measure_->dimension();
  const Frame standard = round_frame(Vector::Zero(dimension), 1);
  GaussianMixture wide(standard);
  wide.add(standard.widened(std::sqrt(1 + 16 / static_cast<double>(dimension))), 0.7);
  mixture_ = wide;
  for (int level = 0, arrivals = 0;
       level < most_levels_passed && arrivals < 2 && !measure_->atoms(); ++level) {
    const Nodes drawn = mixture_.nodes(sample_size, seed_, 100 + level);
    const Prediction prediction = predict(measure_->snapped(drawn.points));
    const Vector log_weights = drawn.log_weights + measure_->log_weights(drawn.points) -
                               drawn.points.rowwise().squaredNorm() / 2;
    const Vector hopes = prediction.mean - caution * prediction.sd;
    const double bar =
        std::max(EmpiricalLaw(hopes, Vector::Ones(hopes.size())).quantile(kept_share), 0.0);
    arrivals += bar == 0 ? 1 : 0;
    // Flatter weights keep a part for a region that holds little of the probability.
    const Resample events = resample(
        shares_of((hopes.array() <= bar).select(0.6 * log_weights, -infinity)), sample_size / 4);
    if (std::ssize(events.rows) < std::min(4 * dimension, sample_size / 32)) {
      break;
    }
    const WeightedPoints found{select_rows(drawn.points, events.rows),
                               events.counts / events.counts.sum()};
    const GaussianMixture fitted(found, parts);
    // Parts as wide as the measure itself bound the weights beyond the limit.
    mixture_ = fitted.widened(1.1);
    mixture_.add(fitted.with_shape_of(standard), 0.5);
    // In many inputs a fitted covariance is mostly noise, but one common sd is not.
    const auto axes = static_cast<double>(dimension);
    const Frame overall = frame_of(found);
    mixture_.add(round_frame(overall.mean, std::sqrt(overall.covariance().trace() / axes)),
                 axes / (axes + inputs_for_half));
    mixture_.add(wide, 0.15);
  }
}

}  // namespace bquad::detail
