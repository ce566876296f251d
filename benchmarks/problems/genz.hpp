#pragma once

// Genz's six families on the unit cube, with random parameters.

#include <array>
#include <bquad/numerics/functions/special.hpp>
#include <complex>

#include "problem.hpp"

namespace problems {

inline constexpr std::array genz_families{"oscillatory", "product peak", "corner peak",
                                          "gaussian",    "continuous",   "discontinuous"};

/// The integral of (1 + a.x)^-(d+1), from 1/d! times that of t^d exp(-t) prod (1 - exp(-a t))/(a
/// t).
inline double corner_peak_integral(const Vector& a) {
  const auto& rule = bquad::detail::gauss_legendre(12);
  const auto dimension = static_cast<double>(a.size());
  double total = 0;
  for (int panel = 0; panel < 100; ++panel) {
    for (std::size_t i = 0; i < rule.nodes.size(); ++i) {
      const double t = panel + rule.nodes[i];
      total += rule.weights[i] * std::exp(-t) * (-(-t * a.array()).expm1() / a.array()).prod();
    }
  }
  return total / std::tgamma(dimension + 1);
}

inline Problem genz(std::size_t family, Index dimension, std::uint64_t seed) {
  constexpr std::array difficulties{9.0, 7.25, 1.85, 7.03, 20.4, 4.3};
  bquad::Random random(seed, 100 * family + dimension);
  const Eigen::ArrayXd u = 0.1 + 0.8 * random.uniforms(dimension).array();
  Eigen::ArrayXd a = 0.1 + random.uniforms(dimension).array();
  a *= difficulties.at(family) / a.sum();
  const auto problem = [&](Function f, double truth) {
    return Problem{std::move(f), unit_cube(dimension), truth};
  };
  const auto erf = [](const Eigen::ArrayXd& t) {
    return Eigen::ArrayXd(t.unaryExpr([](double each) { return std::erf(each); }));
  };
  const double phase = bquad::detail::two_pi * u[0];
  Eigen::ArrayXd cut = Eigen::ArrayXd::Ones(dimension);
  cut.head(std::min(dimension, Index{2})) = u.head(std::min(dimension, Index{2}));
  switch (family) {
    case 0:
      return problem([=](const Vector& x) { return std::cos(phase + (a * x.array()).sum()); },
                     std::cos(phase + a.sum() / 2) * ((a / 2).sin() / (a / 2)).prod());
    case 1:
      return problem(
          [=](const Vector& x) {
            return 1 / (a.square().inverse() + (x.array() - u).square()).prod();
          },
          (a * ((a * (1 - u)).atan() + (a * u).atan())).prod());
    case 2:
      return problem(
          [=](const Vector& x) { return std::pow(1 + (a * x.array()).sum(), -dimension - 1); },
          corner_peak_integral(a));
    case 3:
      return problem(
          [=](const Vector& x) { return std::exp(-(a * (x.array() - u)).square().sum()); },
          ((erf(a * (1 - u)) + erf(a * u)) / (2 * std::numbers::inv_sqrtpi * a)).prod());
    case 4:
      return problem([=](const Vector& x) { return std::exp(-(a * (x.array() - u).abs()).sum()); },
                     ((2 - (-a * u).exp() - (-a * (1 - u)).exp()) / a).prod());
    default:
      return problem(
          [=](const Vector& x) {
            return (x.array() <= cut).all() ? std::exp((a * x.array()).sum()) : 0;
          },
          ((a * cut).expm1() / a).prod());
  }
}

}  // namespace problems
