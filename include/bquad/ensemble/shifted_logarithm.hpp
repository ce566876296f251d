#pragma once

#include <bquad/models/likelihood.hpp>

namespace bquad::detail {

/// The likelihood of ln(sign y - lowest + gap), with the sign and the gap chosen anew for each
/// kernel. The gap is learned, and not taken from where y is 0, so that shifting or rescaling the
/// values changes nothing. A wide gap gives back the plain model.
class ShiftedLogarithm {
 public:
  explicit ShiftedLogarithm(const Observations& data) {
    for (const double sign : {1.0, -1.0}) {
      const Vector values = sign * data.uncentred;
      // Many equal lowest values, such as zeros, would make the likelihood grow without bound.
      if ((values.array() == values.minCoeff()).count() <= 1 + data.size() / 50) {
        sides_.push_back({sign, values.minCoeff()});
      }
    }
    best_ = sides_.empty() ? Warp() : sides_.front();
  }

  [[nodiscard]] bool applies() const { return !sides_.empty(); }
  [[nodiscard]] double sign() const { return best_.sign; }

  /// Of the last call's warp: sign y, uncentred, less this, is what has the logarithm.
  [[nodiscard]] double origin() const { return best_.lowest - std::exp(best_.log_gap); }
  [[nodiscard]] Vector logarithms(const Observations& data) const {
    return logarithms_of(heights(best_, data));
  }

  /// Comparable with the plain model's. The warp is at its best, so it adds nothing to the
  /// gradient.
  double loss(const AnyKernel& kernel, double log_nugget, const Observations& data,
              Vector* gradient) {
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

 private:
  static constexpr double narrowest = -28;
  static constexpr double widest = 5;
  using Whiten = std::function<Vector(const Vector&)>;

  struct Warp {
    double sign = 1;
    double lowest = 0;
    double log_gap = 0;
  };

  static Vector logarithms_of(const Vector& values) {
    return values.unaryExpr([](double value) { return std::log(value); });
  }

  static Vector heights(const Warp& warp, const Observations& data) {
    return (warp.sign * data.uncentred.array() - warp.lowest) + std::exp(warp.log_gap);
  }

  /// Times the geometric mean, which takes the place of the Jacobian.
  static Vector warped(const Warp& warp, const Observations& data) {
    const Vector logs = logarithms_of(heights(warp, data));
    return std::exp(logs.mean()) * logs;
  }

  /// The derivative of that in the logarithm of the gap.
  static Vector slope(const Warp& warp, const Observations& data) {
    const Vector values = heights(warp, data);
    const Vector logs = logarithms_of(values);
    const Vector rates = std::exp(warp.log_gap) * values.cwiseInverse();
    return std::exp(logs.mean()) * (rates + rates.mean() * logs);
  }

  /// Gauss-Newton from the last warp, after a coarse scan if asked. Returns the whitened residual.
  Vector descend(const Observations& data, const Whiten& whiten, bool scan) {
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
      double move = std::clamp(-direction.dot(residual) / std::max(direction.squaredNorm(), 1e-300),
                               -2.0, 2.0);
      const double before = residual.squaredNorm();
      for (int trial = 0;
           trial < 6 && !improves({best_.sign, best_.lowest,
                                   std::clamp(best_.log_gap + move, narrowest, widest)});
           ++trial) {
        move /= 3;
      }
      if (static_cast<double>(data.size()) * (1 - residual.squaredNorm() / before) < 1e-3) {
        break;
      }
    }
    return residual;
  }

  std::vector<Warp> sides_;
  Warp best_;
};

}  // namespace bquad::detail
