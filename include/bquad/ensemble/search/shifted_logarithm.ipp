#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/search/shifted_logarithm.hpp>
#include <bquad/models/training/likelihood.hpp>
#include <cmath>

namespace bquad::detail {

/// With a gap of one sd.
inline Warp logarithm_above_lowest(double sign, const Observations& data) {
  return {.logarithmic = true,
          .anchor = Vector(sign * data.uncentred).minCoeff(),
          .sign = sign,
          .centre = data.offset / data.scale};
}

BQUAD_INLINE Warp logarithm_of_heights(double level, const Observations& data) {
  Warp warp = logarithm_above_lowest(level == data.y.minCoeff() ? 1 : -1, data);
  warp.log_gap = -infinity;
  return warp;
}

BQUAD_INLINE ShiftedLogarithm::ShiftedLogarithm(const Observations& data, Execution execution)
    : execution_(std::move(execution)) {
  for (const double sign : {1.0, -1.0}) {
    const Warp side = logarithm_above_lowest(sign, data);
    const Index ties =
        count_where(data.size(),
                    [&](Index row) { return sign * data.uncentred[row] == side.anchor; }) -
        1;
    if (static_cast<double>(ties) <=
        tuning::greatest_tied_share * static_cast<double>(data.size())) {
      sides_.push_back(side);
    }
  }
  best_ = sides_.empty() ? Warp() : sides_.front();
}

BQUAD_INLINE double ShiftedLogarithm::loss(const AnyKernel& kernel, double log_nugget,
                                           const Observations& data, Vector* gradient) {
  if (data.has_gradients()) {
    return loss(kernel, log_nugget, stacked(data), gradient);
  }
  const std::shared_ptr<GramSystem> held = gram_system(execution_);
  GramSystem& system = *held;
  return profiled_likelihood(system, kernel, log_nugget, data, gradient, [&] {
    const WhitenedData plain(system, data);
    const Vector ones = data.ones();
    const auto whiten = [&](const Vector& values) {
      const Vector white = system.whiten(plus_multiple(values, -values.mean(), ones));
      return Vector(plus_multiple(white, -plain.ones.dot(white) * plain.mean_variance, plain.ones));
    };
    WhitenedData white = plain;
    white.residual =
        descend(data, whiten, gradient == nullptr || best_.log_gap > tuning::greatest_log_gap - 2);
    return white;
  });
}

BQUAD_INLINE Vector ShiftedLogarithm::warped(const Warp& warp, const Observations& data) {
  const Vector values = warp.heights(data);
  Vector logs = logarithms_of(values);
  const double geometric_mean = std::exp(logs.mean());
  for (Index row = logs.size() - data.slopes; row < logs.size(); ++row) {
    logs[row] = warp.sign * data.y[row] / values[row];
  }
  return geometric_mean * logs;
}

BQUAD_INLINE Vector ShiftedLogarithm::slope(const Warp& warp, const Observations& data) {
  const Vector values = warp.heights(data);
  const Vector logs = logarithms_of(values);
  const Vector rates = std::exp(warp.log_gap) * reciprocals_of(values);
  const double mean_rate = rates.mean();
  Vector changes = plus_multiple(rates, mean_rate, logs);
  for (Index row = logs.size() - data.slopes; row < logs.size(); ++row) {
    changes[row] = warp.sign * data.y[row] / values[row] * (mean_rate - rates[row]);
  }
  return std::exp(logs.mean()) * changes;
}

BQUAD_INLINE Vector ShiftedLogarithm::descend(const Observations& data, const Whiten& whiten,
                                              bool scan) {
  Vector residual = whiten(warped(best_, data));
  const auto improves = [&](Warp warp, double log_gap) {
    warp.log_gap = std::clamp(log_gap, tuning::least_log_gap, tuning::greatest_log_gap);
    Vector trial = whiten(warped(warp, data));
    if (!(trial.squaredNorm() < residual.squaredNorm())) {
      return false;
    }
    residual = std::move(trial);
    best_ = warp;
    return true;
  };
  for (const Warp& side : scan ? sides_ : std::vector<Warp>()) {
    for (const double log_gap : tuning::starting_log_gaps) {
      improves(side, log_gap);
    }
  }
  for (int step = 0; step < 40; ++step) {
    const Vector direction = whiten(slope(best_, data));
    double move =
        std::clamp(-direction.dot(residual) / std::max(direction.squaredNorm(), 1e-300), -2.0, 2.0);
    const double before = residual.squaredNorm();
    for (int trial = 0; trial < 6 && !improves(best_, best_.log_gap + move); ++trial) {
      move /= 3;
    }
    if (static_cast<double>(data.size()) * (1 - residual.squaredNorm() / before) < 1e-3) {
      break;
    }
  }
  return residual;
}

}  // namespace bquad::detail
