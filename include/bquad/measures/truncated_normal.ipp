#pragma once

#include <algorithm>
#include <bquad/core/errors.hpp>
#include <bquad/measures/truncated_normal.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <cmath>

namespace bquad {

namespace detail {

/// From this many sds, the normal cdf is close to underflow, and the series below is exact.
inline constexpr double remote_score = 30;

/// The normal law beyond a remote score, in sds from there.
struct RemoteTail {
  double start;

  /// The tail's probability over the density (Abramowitz and Stegun, 26.2.12).
  static double mills_ratio(double score) {
    double sum = 1;
    for (int odd = 15; odd > 0; odd -= 2) {
      sum = 1 - odd * sum / square(score);
    }
    return sum / score;
  }

  [[nodiscard]] double density(double s) const {
    return std::exp(-s * (start + s / 2)) / mills_ratio(start);
  }

  /// Minus the logarithm of the probability beyond s.
  [[nodiscard]] double decay(double s) const {
    return s * (start + s / 2) + std::log(mills_ratio(start) / mills_ratio(start + s));
  }

  /// Its inverse, by Newton's method. The decay is nearly linear, so a few steps are exact.
  [[nodiscard]] double place_of(double wanted) const {
    double s = wanted / start;
    for (int step = 0; step < 6; ++step) {
      s -= (decay(s) - wanted) * mills_ratio(start + s);
    }
    return s;
  }
};

/// `edge` is the bound nearer the mean, and `step` is one sd away from the mean.
inline Marginal remote_normal(RemoteTail tail, double edge, double step, double width) {
  const double end = width / std::abs(step);
  const double beyond = std::exp(-tail.decay(end));
  const double mass = -std::expm1(-tail.decay(end));
  return Marginal({{[=](double x) {
                      return x / step >= 0 && x / step <= end
                                 ? tail.density(x / step) / (std::abs(step) * mass)
                                 : 0;
                    },
                    [=](double x) {
                      const double decay = tail.decay(std::clamp(x / step, 0.0, end));
                      return (step > 0 ? -std::expm1(-decay) : std::exp(-decay) - beyond) / mass;
                    },
                    [=](double probability) {
                      const double decay = step > 0 ? -std::log1p(-probability * mass)
                                                    : -std::log(beyond + probability * mass);
                      return step * std::clamp(tail.place_of(decay), 0.0, end);
                    }},
                   edge});
}

}  // namespace detail

BQUAD_INLINE Marginal marginal::truncated_normal(double mean, double sd, double lower,
                                                 double upper) {
  detail::require_finite("mean", mean);
  detail::require_positive("sd", sd);
  detail::require(lower < upper, "lower is ", lower, " and upper is ", upper,
                  ", but lower must be less than upper");
  const double low = lower - mean;
  const double high = upper - mean;
  if (const double score = std::max(low, -high) / sd; score > detail::remote_score) {
    return detail::made_by(
        "truncated_normal", {mean, sd, lower, upper},
        detail::remote_normal({detail::require_finite("the bound's distance in sds", score)},
                              low > 0 ? lower : upper, low > 0 ? sd : -sd, upper - lower));
  }
  // The cdf keeps its digits only in the lower tail, so an upper tail is mirrored.
  const double mirror = low > 0 ? -sd : sd;
  const double start = detail::normal_cdf(low / mirror);
  const double mass = detail::normal_cdf(high / mirror) - start;
  detail::require(mass != 0, "[", lower, ", ", upper,
                  "] is too narrow beside the sd for double precision; use a uniform law");
  return detail::made_by(
      "truncated_normal", {mean, sd, lower, upper},
      Marginal({{[=](double x) {
                   return x >= low && x <= high ? detail::normal_density(x / sd) / (mirror * mass)
                                                : 0;
                 },
                 [=](double x) {
                   return (detail::normal_cdf(std::clamp(x, low, high) / mirror) - start) / mass;
                 },
                 [=](double probability) {
                   const double level = std::min(start + probability * mass, 1 - detail::epsilon);
                   return std::clamp(mirror * detail::normal_quantile(level), low, high);
                 }},
                mean}));
}

}  // namespace bquad
