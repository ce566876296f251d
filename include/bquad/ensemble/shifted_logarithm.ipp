#pragma once

#include <algorithm>
#include <bquad/ensemble/shifted_logarithm.hpp>
#include <bquad/models/likelihood.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE ShiftedLogarithm::ShiftedLogarithm(const Observations& data) {
  for (const double sign : {1.0, -1.0}) {
    const Vector values = sign * data.uncentred;
    // Many equal lowest values, such as zeros, would make the likelihood grow without bound.
    if ((values.array() == values.minCoeff()).count() <= 1 + data.size() / 50) {
      sides_.push_back({sign, values.minCoeff()});
    }
  }
  best_ = sides_.empty() ? Warp() : sides_.front();
}

BQUAD_INLINE double ShiftedLogarithm::origin() const {
  return best_.lowest - std::exp(best_.log_gap);
}

BQUAD_INLINE Vector ShiftedLogarithm::logarithms(const Observations& data) const {
  return logarithms_of(heights(best_, data));
}

BQUAD_INLINE double ShiftedLogarithm::loss(const AnyKernel& kernel, double log_nugget,
                                           const Observations& data, Vector* gradient) {
  HostGramSystem system;
  return profiled_likelihood(system, kernel, log_nugget, data, gradient, [&] {
    const WhitenedData plain(system, data);
    const auto whiten = [&](const Vector& values) {
      const Vector white = system.whiten(values.array() - values.mean());
      return Vector(white - plain.ones * (plain.ones.dot(white) * plain.mean_variance));
    };
    WhitenedData white = plain;
    white.residual = descend(data, whiten, gradient == nullptr || best_.log_gap > widest - 2);
    return white;
  });
}

BQUAD_INLINE Vector ShiftedLogarithm::logarithms_of(const Vector& values) {
  return values.unaryExpr([](double value) { return std::log(value); });
}

BQUAD_INLINE Vector ShiftedLogarithm::heights(const Warp& warp, const Observations& data) {
  return (warp.sign * data.uncentred.array() - warp.lowest) + std::exp(warp.log_gap);
}

BQUAD_INLINE Vector ShiftedLogarithm::warped(const Warp& warp, const Observations& data) {
  const Vector logs = logarithms_of(heights(warp, data));
  return std::exp(logs.mean()) * logs;
}

BQUAD_INLINE Vector ShiftedLogarithm::slope(const Warp& warp, const Observations& data) {
  const Vector values = heights(warp, data);
  const Vector logs = logarithms_of(values);
  const Vector rates = std::exp(warp.log_gap) * values.cwiseInverse();
  return std::exp(logs.mean()) * (rates + rates.mean() * logs);
}

BQUAD_INLINE Vector ShiftedLogarithm::descend(const Observations& data, const Whiten& whiten,
                                              bool scan) {
  Vector residual = whiten(warped(best_, data));
  const auto improves = [&](const Warp& warp) {
    Vector trial = whiten(warped(warp, data));
    if (!(trial.squaredNorm() < residual.squaredNorm())) {
      return false;
    }
    residual = std::move(trial);
    best_ = warp;
    return true;
  };
  for (const Warp& side : scan ? sides_ : std::vector<Warp>()) {
    for (const double log_gap : {-12.0, -7.0, -3.0, -0.5, 2.0}) {
      improves({side.sign, side.lowest, log_gap});
    }
  }
  for (int step = 0; step < 40; ++step) {
    const Vector direction = whiten(slope(best_, data));
    double move =
        std::clamp(-direction.dot(residual) / std::max(direction.squaredNorm(), 1e-300), -2.0, 2.0);
    const double before = residual.squaredNorm();
    for (int trial = 0;
         trial < 6 &&
         !improves({best_.sign, best_.lowest, std::clamp(best_.log_gap + move, narrowest, widest)});
         ++trial) {
      move /= 3;
    }
    if (static_cast<double>(data.size()) * (1 - residual.squaredNorm() / before) < 1e-3) {
      break;
    }
  }
  return residual;
}

}  // namespace bquad::detail
