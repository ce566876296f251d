#pragma once

// The special functions that nearly every program needs. Boost's would cost each of its files half
// as long to compile as Eigen does, so they serve only to test these.

#include <bquad/core/types.hpp>
#include <cmath>
#include <numbers>

namespace bquad::detail {

inline constexpr double two_pi = 2 * std::numbers::pi;

inline double normal_density(double x) {
  return std::exp(-x * x / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
}

inline double normal_cdf(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }

/// Throws `std::domain_error` outside [0, 1], and is infinite at the ends. So is the next.
double normal_quantile(double probability);

/// Of Student's t, which is normal if the degrees of freedom are infinite.
double student_quantile(double probability, double degrees_of_freedom);

/// For x > 0. std::lgamma writes a global, so it is not safe in threads.
double log_gamma(double x);

/// The logarithm of 2 (z/2)^order K(z), where K is the modified Bessel function of the second kind
/// and that order. At z = 0 it is the limit.
double log_scaled_bessel_k(double order, double z);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/numerics/functions/special.ipp>
#endif
