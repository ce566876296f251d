#pragma once

// Functions of other kinds than Genz's, kept apart as a check on the default model.

#include <array>
#include <complex>

#include "problem.hpp"

namespace problems {

inline constexpr std::array other_kinds{"ridge kink",       "two bumps", "polynomial",
                                        "root singularity", "ishigami",  "wave on a slope",
                                        "half space"};

/// E max(a.x - t, 0)^power on the unit cube, by inclusion and exclusion over its corners.
inline double ridge_moment(const Vector& a, double threshold, int power) {
  long double total = 0;
  for (unsigned corner = 0; corner < (1U << a.size()); ++corner) {
    long double height = -threshold;
    int sign = 1;
    for (Index axis = 0; axis < a.size(); ++axis) {
      const bool upper = ((corner >> axis) & 1U) != 0;
      height += upper ? a[axis] : 0;
      sign *= upper ? 1 : -1;
    }
    total += height > 0 ? sign * std::pow(height, a.size() + power) : 0;
  }
  return static_cast<double>(total) * std::tgamma(power + 1) / std::tgamma(a.size() + power + 1) /
         a.prod();
}

inline Problem other_kind(std::size_t kind, Index dimension, std::uint64_t seed) {
  bquad::Random random(seed, 1000 + 100 * kind + dimension);
  const Vector a = 0.3 + random.uniforms(dimension).array();
  const Vector u = 0.2 + 0.6 * random.uniforms(dimension).array();
  const Vector v = 0.2 + 0.6 * random.uniforms(dimension).array();
  const auto problem = [&](Function f, double truth) {
    return Problem{std::move(f), unit_cube(dimension), truth};
  };
  const auto bump_mass = [](const Vector& centre, double rate) {
    return centre
        .unaryExpr([=](double c) {
          return (std::erf(rate * (1 - c)) + std::erf(rate * c)) /
                 (2 * std::numbers::inv_sqrtpi * rate);
        })
        .prod();
  };
  const double pi = std::numbers::pi;
  switch (kind) {
    case 0:
      return problem([=](const Vector& x) { return 0.1 + std::max(a.dot(x - u), 0.0); },
                     0.1 + ridge_moment(a, a.dot(u), 1));
    case 1:
      return problem(
          [=](const Vector& x) {
            return std::exp(-4 * (x - u).squaredNorm()) + std::exp(-12.25 * (x - v).squaredNorm());
          },
          bump_mass(u, 2) + bump_mass(v, 3.5));
    case 2: {
      const double mean = a.dot(Vector::Constant(dimension, 0.5) - u);
      return problem([=](const Vector& x) { return 1 + std::pow(a.dot(x - u), 3); },
                     1 + std::pow(mean, 3) + mean * a.squaredNorm() / 4);
    }
    case 3:
      return problem([=](const Vector& x) { return a.dot(x.cwiseSqrt()) + std::sqrt(x[0] * x[1]); },
                     2 * a.sum() / 3 + 4.0 / 9);
    case 4:  // any further inputs do not matter
      return problem(
          [=](const Vector& x) {
            const Vector t = pi * (2 * x.array() - 1);
            return std::sin(t[0]) * (1 + (dimension > 2 ? 0.1 * std::pow(t[2], 4) : 0)) +
                   7 * a[0] * std::pow(std::sin(t[1]), 2);
          },
          3.5 * a[0]);
    case 5:
      return problem([=](const Vector& x) { return 2 + x[0] + 0.3 * std::cos(6 * a.dot(x)); },
                     2.5 + 0.3 * unit_cube(dimension).characteristic(6 * a).real());
    default:
      return problem([=](const Vector& x) { return a.dot(x - u) > 0 ? 2.0 : 1.0; },
                     1 + ridge_moment(a, a.dot(u), 0));
  }
}

}  // namespace problems
