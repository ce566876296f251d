#pragma once

#include <algorithm>
#include <array>
#include <bquad/core/errors.hpp>
#include <bquad/numerics/functions/elementary.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <stdexcept>

namespace bquad::detail {

/// The coefficients of a numerator and a denominator, from the constant term up.
using Rational = std::array<std::array<double, 8>, 2>;

inline double rational_at(const Rational& rational, double x) {
  return simd::polynomial(x, rational[0]) / simd::polynomial(x, rational[1]);
}

// Wichura's algorithm AS 241 (Applied Statistics 37, 1988), which is good to 16 digits.
BQUAD_INLINE double normal_quantile(double probability) {
  static constexpr Rational centre{
      {{3.3871328727963666080, 1.3314166789178437745e2, 1.9715909503065514427e3,
        1.3731693765509461125e4, 4.5921953931549871457e4, 6.7265770927008700853e4,
        3.3430575583588128105e4, 2.5090809287301226727e3},
       {1, 4.2313330701600911252e1, 6.8718700749205790830e2, 5.3941960214247511077e3,
        2.1213794301586595867e4, 3.9307895800092710610e4, 2.8729085735721942674e4,
        5.2264952788528545610e3}}};
  static constexpr Rational near_tail{
      {{1.42343711074968357734, 4.63033784615654529590, 5.76949722146069140550,
        3.64784832476320460504, 1.27045825245236838258, 2.41780725177450611770e-1,
        2.27238449892691845833e-2, 7.74545014278341407640e-4},
       {1, 2.05319162663775882187, 1.67638483018380384940, 6.89767334985100004550e-1,
        1.48103976427480074590e-1, 1.51986665636164571966e-2, 5.47593808499534494600e-4,
        1.05075007164441684324e-9}}};
  static constexpr Rational far_tail{
      {{6.65790464350110377720, 5.46378491116411436990, 1.78482653991729133580,
        2.96560571828504891230e-1, 2.65321895265761230930e-2, 1.24266094738807843860e-3,
        2.71155556874348757815e-5, 2.01033439929228813265e-7},
       {1, 5.99832206555887937690e-1, 1.36929880922735805310e-1, 1.48753612908506148525e-2,
        7.86869131145613259100e-4, 1.84631831751005468180e-5, 1.42151175831644588870e-7,
        2.04426310338993978564e-15}}};
  const double offset = probability - 0.5;
  if (std::abs(offset) <= 0.425) {
    return offset * rational_at(centre, 0.180625 - offset * offset);
  }
  const double tail = std::min(probability, 1 - probability);
  require<std::domain_error>(tail >= 0, "a probability is ", probability,
                             ", but must lie between 0 and 1");
  if (tail == 0) {
    return std::copysign(infinity, offset);
  }
  const double depth = std::sqrt(-std::log(tail));
  return std::copysign(
      depth <= 5 ? rational_at(near_tail, depth - 1.6) : rational_at(far_tail, depth - 5), offset);
}

BQUAD_INLINE double log_gamma(double x) {
  constexpr double large = 100;  // Gamma overflows at 172, and from here Stirling's series is exact
  if (x < large) {
    return std::log(std::tgamma(x));
  }
  return (x - 0.5) * std::log(x) - x + std::log(two_pi) / 2 +
         simd::polynomial(1 / (x * x), std::array{1.0 / 12, -1.0 / 360, 1.0 / 1260}) / x;
}

/// The regularised incomplete beta function over x^a (1 - x)^b / B(a, b), for x up to
/// (a + 1) / (a + b + 2), by the continued fraction of DLMF 8.17.22.
inline double beta_fraction(double a, double b, double x) {
  const int depth = 24 + static_cast<int>(8 * std::sqrt(a + b));  // it settles as the root of these
  double rest = 1;
  for (int m = depth; m > 0; --m) {
    rest = 1 + m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m)) / rest;
    rest = 1 - (a + m - 1) * (a + b + m - 1) * x / ((a + 2 * m - 2) * (a + 2 * m - 1)) / rest;
  }
  return 1 / (a * rest);
}

/// ln(1 + e^x)
inline double log_one_plus_exp(double x) {
  return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x)));
}

/// The t > 0 above which Student's law has this tail. The logarithm of the tail is concave in that
/// of t, so Newton's method converges from any start.
inline double student_upper_quantile(double tail, double freedom, double start) {
  constexpr int most_steps = 100;
  constexpr double last_step = 1e-8;  // the error after it is its square
  const double half = freedom / 2;
  const double log_beta = log_gamma(half) + log_gamma(0.5) - log_gamma(half + 0.5);
  double log_t = std::log(start);
  double step = 1;
  for (int taken = 0; taken < most_steps && std::abs(step) > last_step; ++taken) {
    // The tail is half of the incomplete beta function at x = freedom / (freedom + t^2).
    const double log_odds = 2 * log_t - std::log(freedom);
    const double log_x = -log_one_plus_exp(log_odds);
    const double log_rest = -log_one_plus_exp(-log_odds);
    const double log_slope = half * log_x + log_rest / 2 - log_beta;  // of t times the density
    const double log_tail =
        std::exp(log_x) < (half + 1) / (half + 2.5)
            ? log_slope + std::log(beta_fraction(half, 0.5, std::exp(log_x)) / 2)
            : std::log((1 - std::exp(log_slope) * beta_fraction(0.5, half, std::exp(log_rest))) /
                       2);
    step = (log_tail - std::log(tail)) * std::exp(log_tail - log_slope);
    log_t += step;
  }
  return std::exp(log_t);
}

BQUAD_INLINE double student_quantile(double probability, double degrees_of_freedom) {
  // With more, the beta function has lost more digits than the series below leaves out.
  constexpr double many = 2000;
  const double z = normal_quantile(probability);
  if (z == 0 || !is_finite(z) || !is_finite(degrees_of_freedom)) {
    return z;
  }
  require<std::domain_error>(degrees_of_freedom > 0, "degrees_of_freedom is ", degrees_of_freedom,
                             ", but must be positive");
  if (degrees_of_freedom <= many) {
    return std::copysign(student_upper_quantile(std::min(probability, 1 - probability),
                                                degrees_of_freedom, std::abs(z)),
                         z);
  }
  // Abramowitz and Stegun 26.7.5.
  const double z2 = z * z;
  return z *
         simd::polynomial(
             1 / degrees_of_freedom,
             std::array{
                 1.0, (z2 + 1) / 4, simd::polynomial(z2, std::array{3.0, 16.0, 5.0}) / 96,
                 simd::polynomial(z2, std::array{-15.0, 17.0, 19.0, 3.0}) / 384,
                 simd::polynomial(z2, std::array{-945.0, -1920.0, 1482.0, 776.0, 79.0}) / 92160});
}

// It is the integral of s^order exp(-s - z^2 / 4s) over ln s (DLMF 10.32.10), for which the
// trapezoid rule is exact to rounding at a step of a fraction of the peak's width.
BQUAD_INLINE double log_scaled_bessel_k(double order, double z) {
  if (z == 0) {
    return order > 0 ? log_gamma(order) : infinity;
  }
  const double curvature = std::hypot(order, z);
  // The two terms of the exponent at the peak. Their difference is the order.
  const double larger = (curvature + std::abs(order)) / 2;
  const double smaller = z / larger * z / 4;
  const double rising = order > 0 ? larger : smaller;
  const double falling = order > 0 ? smaller : larger;
  const double step = 0.7 / std::sqrt(curvature + 8);
  double total = 1;
  for (const double signed_step : {-step, step}) {
    const double ratio = std::exp(signed_step);
    double scale = 1;
    double term = 1;
    for (int node = 1; term > epsilon / 8; ++node) {
      scale *= ratio;
      term =
          std::exp(order * signed_step * node + rising * (1 - scale) + falling * (1 - 1 / scale));
      total += term;
    }
  }
  const double log_peak = order > 0 ? std::log(larger) : 2 * std::log(z / 2) - std::log(larger);
  return order * log_peak - curvature + std::log(total * step);
}

}  // namespace bquad::detail
