#pragma once

#include <boost/math/policies/policy.hpp>
#include <cmath>
#include <numbers>

namespace bquad::detail {

namespace policies = boost::math::policies;

/// Boost in plain double precision, which is several times faster. Infinite densities and
/// quantiles are values, not errors. The rest are Boost's defaults, which a host's macros may
/// change.
using BoostPolicy =
    policies::policy<policies::promote_double<false>,
                     policies::overflow_error<policies::ignore_error>,
                     policies::underflow_error<policies::ignore_error>,
                     policies::denorm_error<policies::ignore_error>,
                     policies::domain_error<policies::throw_on_error>,
                     policies::pole_error<policies::throw_on_error>,
                     policies::evaluation_error<policies::throw_on_error>,
                     policies::rounding_error<policies::throw_on_error>, policies::digits10<0>>;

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
