#pragma once

// Problems like those that users bring.

#include <bquad/measures/distributions.hpp>

#include "problem.hpp"

namespace problems {

/// Water flow through a borehole, in its raw units.
inline Problem borehole() {
  const auto f = [](const Vector& x) {
    const double log_ratio = std::log(x[1] / x[0]);
    return bquad::detail::two_pi * x[2] * (x[3] - x[5]) /
           (log_ratio * (1 + 2 * x[6] * x[2] / (log_ratio * x[0] * x[0] * x[7]) + x[2] / x[4]));
  };
  return {f,
          bquad::Uniform{{0.05, 100, 63070, 990, 63.1, 700, 1120, 9855},
                         {0.15, 50000, 115600, 1110, 116, 820, 1680, 12045}},
          77.6513166};
}

inline Problem skewed_inputs() {
  namespace marginal = bquad::marginal;
  return {[](const Vector& x) { return x[0] * std::exp(-x[1]) + x[1] * std::log1p(x[2]); },
          bquad::Independent{marginal::lognormal(0, 0.5), marginal::beta(2, 5),
                             marginal::weibull(1.5, 2)},
          1.1311692930};
}

/// To be observed with noise of sd 0.1, three times at each of 40 points.
inline Problem noisy_signal() {
  return {[](const Vector& x) { return 5 + std::sin(3 * x[0]) + x[1] * x[1]; }, unit_cube(2),
          5.9966641655};
}

/// A rough field on the unit square: waves whose power falls as that of terrain does.
inline Problem rough_field(std::uint64_t seed) {
  constexpr Index waves = 600;
  bquad::Random random(seed, 1);
  Matrix frequencies(waves, 2);
  Vector amplitudes(waves);
  const Vector phases = bquad::detail::two_pi * random.uniforms(waves);
  double truth = 500;
  for (Index i = 0; i < waves; ++i) {
    const double size = 3 * std::pow(200, random.uniform());
    const double angle = bquad::detail::two_pi * random.uniform();
    frequencies.row(i) << size * std::cos(angle), size * std::sin(angle);
    amplitudes[i] = 40 * std::pow(size, -0.55);
    truth += amplitudes[i] * (std::polar(1.0, phases[i]) *
                              unit_cube(2).characteristic(frequencies.row(i).transpose()))
                                 .real();
  }
  return {[=](const Vector& x) {
            return 500 + amplitudes.dot((frequencies * x + phases).array().cos().matrix());
          },
          unit_cube(2), truth};
}

}  // namespace problems
