#pragma once

// The named families of marginals. Those that come from Boost.Math are templates only so that a
// program compiles the special functions of just those that it uses.

#include <bquad/measures/marginal.hpp>
#include <bquad/measures/truncated_normal.hpp>
#include <bquad/numerics/functions/boost_policy.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <utility>

namespace bquad {
namespace detail {

/// Mends two faults of Boost's, far in a tail: a root finder that gives up, as for beta(0.5, 2) at
/// 1e-16, and a density of infinity times zero, as for weibull(500, 1) at 5. It also gives values
/// outside the support, where Boost refuses.
Marginal mended_marginal(Distribution law, std::pair<double, double> support, double location,
                         double scale);

/// The law of location + scale X.
template <class BoostDistribution>
Marginal boost_marginal(const BoostDistribution& law, double location = 0, double scale = 1) {
  return mended_marginal(
      {[=](double x) { return pdf(law, x); }, [=](double x) { return cdf(law, x); },
       [=](double probability) { return quantile(law, probability); }},
      support(law), location, scale);
}

}  // namespace detail

namespace marginal {

/// Any continuous Boost.Math distribution, such as `boost::math::cauchy(0, 1)`.
template <class BoostDistribution>
  requires requires(const BoostDistribution& law) { pdf(law, 0.5); }
Marginal custom(const BoostDistribution& distribution) {
  return detail::boost_marginal(distribution);
}

/// ln x is normal with mean mu and sd sigma.
///
/// This function and those below throw `std::invalid_argument` for a parameter outside its range:
/// shapes, scales and rates must be positive and finite. Leave `Policy` at its default.
template <class Policy = detail::BoostPolicy>
Marginal lognormal(double mu, double sigma);

/// The density is proportional to t^(a - 1) (1 - t)^(b - 1) on [0, 1], stretched to [lower, upper].
template <class Policy = detail::BoostPolicy>
Marginal beta(double a, double b, double lower = 0, double upper = 1);

/// The mean is shape * scale. The second argument is not a rate.
template <class Policy = detail::BoostPolicy>
Marginal gamma(double shape, double scale);

/// The mean is 1 / rate.
template <class Policy = detail::BoostPolicy>
Marginal exponential(double rate);

/// The cdf is 1 - exp(-(x / scale)^shape).
template <class Policy = detail::BoostPolicy>
Marginal weibull(double shape, double scale);

/// The density peaks at `mode`, which may be at either end.
template <class Policy = detail::BoostPolicy>
Marginal triangular(double lower, double mode, double upper);

/// location + scale * T, where T has Student's t distribution. `scale` is not the sd.
template <class Policy = detail::BoostPolicy>
Marginal student_t(double degrees_of_freedom, double location = 0, double scale = 1);

/// The law of the greatest of many values, such as a year's strongest wind. The cdf is
/// exp(-exp(-(x - location) / scale)).
Marginal gumbel(double location, double scale);

/// ln x is uniform, as for a value that is known only to within some powers of ten. The bounds are
/// those of x itself, and must be positive.
Marginal loguniform(double lower, double upper);

}  // namespace marginal
}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/measures/distributions.ipp>
#endif
