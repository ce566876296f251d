#pragma once

#include <boost/math/policies/policy.hpp>
#include <cmath>
#include <numbers>

namespace bquad::detail {

/// Boost in plain double precision, which is several times faster. Infinite densities and
/// quantiles are values, not errors.
using BoostPolicy = boost::math::policies::policy<
    boost::math::policies::promote_double<false>,
    boost::math::policies::overflow_error<boost::math::policies::ignore_error>>;

inline constexpr double two_pi = 2 * std::numbers::pi;

inline double normal_density(double x) {
  return std::exp(-x * x / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
}

inline double normal_cdf(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }

double normal_quantile(double probability);

/// Of Student's t, which is normal if the degrees of freedom are infinite.
double student_quantile(double probability, double degrees_of_freedom);

/// std::lgamma writes a global, so it is not safe in threads.
double log_gamma(double x);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/numerics/special.ipp>
#endif
