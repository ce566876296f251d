#pragma once

// The test problems of Warren and Ramos, "Fast Fourier Bayesian Quadrature". Truths here are
// averages; the paper's plain integrals are these times the volume.

#include <array>
#include <bquad/measures/gaussian.hpp>

#include "problem.hpp"

namespace problems {

/// Figures 1 to 3: a mixture of two Gaussians, under N(0, 25 I), seen on [-5, 5]^2.
inline double two_gaussians(const Vector& x) {
  return bquad::Gaussian{{-0.5, -0.5}, 1}.density(x) / 3 +
         2 * bquad::Gaussian{{0.5, 0.5}, 2.25}.density(x) / 3;
}

inline constexpr std::array table_1_families{"continuous", "discontinuous", "oscillatory"};

inline double table_1_volume(std::size_t family, Index dimension) {
  return family == 0 ? std::pow(2, dimension) : 1;
}

inline Problem table_1(std::size_t family, Index dimension) {
  const auto d = static_cast<double>(dimension);
  if (family == 0) {
    return {[](const Vector& x) { return std::exp(-5 * (x.array() - 0.5).abs().sum()); },
            bquad::Uniform{0, Vector::Constant(dimension, 2)},
            std::pow((2 - std::exp(-2.5) - std::exp(-7.5)) / 10, d)};
  }
  if (family == 1) {
    return {[](const Vector& x) { return x.maxCoeff() <= 0.5 ? std::exp(5 * x.sum()) : 0; },
            unit_cube(dimension), std::pow(std::expm1(2.5) / 5, d)};
  }
  return {[](const Vector& x) { return -std::cos(5 * x.sum()); }, unit_cube(dimension),
          -std::cos(2.5 * d) * std::pow(std::sin(2.5) / 2.5, d)};
}

inline bquad::Box table_2_box(bool shifted) {
  return {shifted ? Vector{{-2, -3}} : Vector{{-3, -3}}, shifted ? Vector{{4, 1}} : Vector{{3, 3}}};
}

/// The paper's box has integral 0, which flatters any shrunk estimate; the shifted one does not.
inline Problem table_2(bool shifted) {
  const auto [lower, upper] = table_2_box(shifted);
  const auto antiderivative = [](double x) {
    return -std::cos(2 * x) / 2 + x * std::sin(5 * x) / 5 + std::cos(5 * x) / 25;
  };
  return {[](const Vector& x) {
            return ((2 * x.array()).sin() + x.array() * (5 * x.array()).cos()).sum();
          },
          bquad::Uniform{lower, upper},
          (upper.unaryExpr(antiderivative) - lower.unaryExpr(antiderivative))
              .cwiseQuotient(upper - lower)
              .sum()};
}

}  // namespace problems
