#pragma once

// Functions that fail where they are negative, with the probability of that.

#include <bquad/measures/gaussian.hpp>
#include <bquad/numerics/functions/special.hpp>

#include "evidence.hpp"

namespace problems {

struct FailureProblem {
  std::string name;
  Function margin;
  bquad::Gaussian measure;
  double probability;
  Index budget;
};

/// The probability that one standard normal passes a function of another.
inline double chance_beyond(const std::function<double(double)>& limit) {
  return std::exp(
      log_normal_mean([&](double a) { return std::log(bquad::detail::normal_cdf(-limit(a))); }));
}

/// Waarts's series system, with two curved limits and two straight ones.
inline FailureProblem four_branches(double curved = 3, double straight = 6) {
  const auto margin = [=](const Vector& x) {
    return std::min(
        curved + 0.1 * std::pow(x[0] - x[1], 2) - std::abs(x[0] + x[1]) / std::numbers::sqrt2,
        straight / std::numbers::sqrt2 - std::abs(x[0] - x[1]));
  };
  // Turned by 45 degrees, the straight limits bound one axis.
  const double outside = 2 * bquad::detail::normal_cdf(-straight / 2);
  const double within = 2 * chance_beyond([=](double a) {
                          return std::abs(a) < straight / 2 ? curved + 0.2 * a * a : 30;
                        });
  return {"four branches", margin, {{0, 0}, 1}, outside + within, 70};
}

/// An undamped spring that yields under a pulse. The truth is by Monte Carlo, and good to 0.1%.
inline FailureProblem oscillator() {
  const auto margin = [](const Vector& x) {
    const double stiffness = x[1] + x[2];
    return 3 * x[3] -
           std::abs(2 * x[4] * std::sin(std::sqrt(stiffness / x[0]) * x[5] / 2) / stiffness);
  };
  return {"oscillator",
          margin,
          {{1, 1, 0.1, 0.5, 1, 1}, Vector(Vector{{0.05, 0.1, 0.01, 0.05, 0.2, 0.2}}.cwiseAbs2())},
          2.860e-2,
          40};
}

inline FailureProblem many_inputs(Index dimension = 10, double distance = 4.5) {
  return {"many inputs",
          [=](const Vector& x) {
            return distance - x.sum() / std::sqrt(static_cast<double>(dimension));
          },
          {Vector::Zero(dimension), 1},
          bquad::detail::normal_cdf(-distance),
          40};
}

inline FailureProblem very_rare(double distance = 5, double bend = 0.2, double frequency = 2) {
  const auto limit = [=](double a) {
    return distance + bend * a * a + 0.3 * std::sin(frequency * a);
  };
  return {"very rare",
          [=](const Vector& x) { return limit(x[0]) - x[1]; },
          {{0, 0}, 1},
          chance_beyond(limit),
          40};
}

struct JointProblem {
  std::function<Vector(const Vector&)> outputs;
  Vector lower;
  Vector upper;
  bquad::Gaussian measure;
  double probability;
  /// That of each output alone.
  Vector own_probabilities;
};

/// The gains in dB of a Sallen-Key filter at 500 Hz, 1 kHz and 5 kHz. The truths integrate its
/// first capacitor exactly and the rest by Sobol points, and are good to 0.02%.
inline JointProblem low_pass_filter() {
  const auto gains = [](const Vector& x) {
    const auto gain = [&](double hertz) {
      const double w = 2 * std::numbers::pi * hertz;
      return -20 * std::log10(std::hypot(1 - w * w * x.prod(), w * x[3] * (x[0] + x[1])));
    };
    return Vector{{gain(500), gain(1000), gain(5000)}};
  };
  constexpr double none = std::numeric_limits<double>::infinity();
  return {
      gains,
      Vector{{-0.5, -3.76, -none}},
      Vector{{none, -2.26, -27}},
      {{11254, 11254, 20e-9, 10e-9}, Vector(Vector{{37.5, 37.5, 0.667e-9, 0.333e-9}}.cwiseAbs2())},
      2.6770e-2,
      Vector{{1.0361e-2, 9.676e-3, 1.1463e-2}}};
}

}  // namespace problems
