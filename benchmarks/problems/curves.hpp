#pragma once

// Simulators with many outputs.

#include <bquad/measures/distributions.hpp>
#include <bquad/numerics/rules/gauss_legendre.hpp>
#include <cmath>
#include <complex>

#include "problem.hpp"

namespace problems {

struct CurveProblem {
  std::string name;
  /// The inputs, and a position along the curve from 0 to 1 for each output.
  std::function<Vector(const Vector&, const Vector&)> f;
  bquad::Independent measure;

  [[nodiscard]] Matrix values(const Matrix& x, Index outputs) const {
    const Vector positions =
        Vector::LinSpaced(outputs, 1, static_cast<double>(outputs)) / static_cast<double>(outputs);
    Matrix ys(x.rows(), outputs);
    for (Index row = 0; row < x.rows(); ++row) {
      ys.row(row) = f(x.row(row).transpose(), positions).transpose();
    }
    return ys;
  }
};

namespace marginal = bquad::marginal;

/// A solitary wave of uncertain height, speed and width, on a level `base`.
inline CurveProblem travelling_pulse(double width, double travel, double base = 0) {
  return {"travelling pulse",
          [=](const Vector& x, const Vector& at) -> Vector {
            return base + x[0] / ((at.array() - x[1]) / x[2]).cosh().square();
          },
          {marginal::uniform(0.7, 1.3), marginal::uniform(0.5 - travel, 0.5 + travel),
           marginal::uniform(0.8 * width, 1.25 * width)}};
}

/// The infected on each of so many days, by the SEIR equations. The inputs are the reproduction
/// number, the infectious and the latent period, and the first cases.
inline CurveProblem epidemic(double days, double least_r0, double greatest_r0) {
  return {
      "epidemic",
      [=](const Vector& x, const Vector& at) {
        const auto slope = [&](const Eigen::Vector3d& s) {
          const double infections = x[0] / x[1] * s[0] * s[2];
          return Eigen::Vector3d(-infections, infections - s[1] / x[2], s[1] / x[2] - s[2] / x[1]);
        };
        Eigen::Vector3d state(1 - x[3], 0, x[3]);
        Vector infected(at.size());
        const double step = days * at[0];
        for (double& count : infected) {
          const Eigen::Vector3d a = slope(state);
          const Eigen::Vector3d b = slope(state + step / 2 * a);
          const Eigen::Vector3d c = slope(state + step / 2 * b);
          state += step / 6 * (a + 2 * b + 2 * c + slope(state + step * c));
          count = 1e6 * state[2];
        }
        return infected;
      },
      {marginal::uniform(least_r0, greatest_r0), marginal::uniform(4, 7), marginal::uniform(2, 4),
       marginal::loguniform(2e-5, 4e-4)}};
}

/// A simply supported beam under its own weight and a load at an uncertain place.
inline CurveProblem beam_deflection(double weight, double play) {
  return {"beam",
          [=](const Vector& x, const Vector& at) -> Vector {
            return at.unaryExpr([&](double position) {
              const double s = 0.99 * position;
              const double from = s < x[1] ? s : 1 - s;
              const double rest = s < x[1] ? 1 - x[1] : x[1];
              return -(x[0] * rest * from * (1 - rest * rest - from * from) / 6 +
                       weight * x[3] * s * (1 - 2 * s * s + s * s * s) / 24) /
                     (x[2] * std::pow(x[3], 3));
            });
          },
          {marginal::loguniform(0.5, 2), marginal::uniform(0.45 - play, 0.45 + play),
           marginal::uniform(0.85, 1.15), marginal::uniform(0.9, 1.1)}};
}

/// A damped oscillator's response to a blow, which changes sign.
inline CurveProblem ringing(double turns) {
  return {"ringing",
          [=](const Vector& x, const Vector& at) -> Vector {
            const Eigen::ArrayXd phases = 2 * std::numbers::pi * turns * x[1] * at.array();
            return x[0] / x[1] * (-x[2] * phases).exp() * phases.sin();
          },
          {marginal::uniform(0.8, 1.2), marginal::uniform(0.85, 1.15),
           marginal::loguniform(0.03, 0.12)}};
}

/// A Sallen-Key low-pass filter's gain in dB at 500 Hz, 1 kHz and 5 kHz, from its two resistors and
/// two capacitors.
inline Matrix filter_gains(const Matrix& x) {
  Matrix gains(x.rows(), 3);
  for (Index row = 0; row < x.rows(); ++row) {
    for (Index column = 0; const double hertz : {500, 1000, 5000}) {
      const std::complex<double> s(0, 2 * std::numbers::pi * hertz);
      gains(row, column++) =
          -20 * std::log10(std::abs(1.0 + s * x(row, 3) * (x(row, 0) + x(row, 1)) +
                                    s * s * x.row(row).prod()));
    }
  }
  return gains;
}

inline bquad::Independent filter_parts() {
  return {marginal::normal(11254, 37.5), marginal::normal(11254, 37.5),
          marginal::normal(20e-9, 0.667e-9), marginal::normal(10e-9, 0.333e-9)};
}

}  // namespace problems
