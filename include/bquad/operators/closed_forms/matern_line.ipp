#pragma once

#include <algorithm>
#include <bquad/core/types.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/operators/closed_forms/matern_line.hpp>
#include <cmath>

namespace bquad::detail {

/// The integrals of t^n exp(-t) over [0, end], for n = 0 ... 3.
inline std::array<double, 4> truncated_moments(double end) {
  end = std::min(end, 800.0);
  const double decay = std::exp(-end);
  std::array<double, 4> moments{};
  if (end > 3) {
    moments[0] = 1 - decay;
    for (int n = 1; n < 4; ++n) {
      moments[n] = n * moments[n - 1] - std::pow(end, n) * decay;
    }
    return moments;
  }
  // A series of positive terms for the last, then the recurrence in its stable direction.
  double term = square(end * end) * decay / 4;
  for (int k = 5; term > epsilon * moments[3] / 8; ++k) {
    moments[3] += term;
    term *= end / k;
  }
  for (int n = 3; n > 0; --n) {
    moments[n - 1] = (moments[n] + std::pow(end, n) * decay) / n;
  }
  return moments;
}

/// The integral of k over [start, start + length], both not negative.
inline double matern_integral(const MaternPolynomial& c, double start, double length) {
  start = std::min(start, 800.0);
  const auto moments = truncated_moments(length);
  return std::exp(-start) * ((c[0] + start * (c[1] + start * c[2])) * moments[0] +
                             (c[1] + 2 * c[2] * start) * moments[1] + c[2] * moments[2]);
}

BQUAD_INLINE double matern_box_mean(const MaternPolynomial& c, double x, double width) {
  if (x < 0 || x > width) {
    return matern_integral(c, std::max(-x, x - width), width) / width;
  }
  return (matern_integral(c, 0, x) + matern_integral(c, 0, width - x)) / width;
}

BQUAD_INLINE double matern_box_total(const MaternPolynomial& c, double width) {
  if (width < 1e-17) {
    return 1;
  }
  const auto moments = truncated_moments(width);
  double total = 0;
  for (int n = 0; n < 3; ++n) {
    total += c[n] * (moments[n] - moments[n + 1] / width);
  }
  return 2 * total / width;
}

/// The integral of k(t) N(t; mean, sd^2) over t > 0. With a = sd - mean/sd, it is made of
/// I_n, the integral of u^n exp(-a u - u^2/2), for which I_(n+1) = n I_(n-1) - a I_n.
inline double matern_half_normal(const MaternPolynomial& c, double mean, double sd) {
  const double a = sd - mean / sd;
  const double density = normal_density(mean / sd);
  if (a < 2) {
    const double zeroth = std::exp(sd * sd / 2 - mean) * normal_cdf(-a);
    const double first = sd * density - (sd * sd - mean) * zeroth;
    return c[0] * zeroth + c[1] * first + c[2] * (sd * sd * zeroth - (sd * sd - mean) * first);
  }
  // Forwards the recurrence would cancel; backwards it is a continued fraction for I_n/I_(n-1).
  std::array<double, 3> ratios{};
  double ratio = 0;
  for (int n = 20 + static_cast<int>(500 / (a * a)); n >= 0; --n) {
    ratio = std::max(n, 1) / (a + ratio);
    ratios[std::min(n, 2)] = ratio;
  }
  return density * ratios[0] * (c[0] + sd * ratios[1] * (c[1] + sd * ratios[2] * c[2]));
}

BQUAD_INLINE double matern_normal_mean(const MaternPolynomial& c, double x, double sd) {
  return matern_half_normal(c, x, sd) + matern_half_normal(c, -x, sd);
}

}  // namespace bquad::detail
