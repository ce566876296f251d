#pragma once

// The marginals that come from Boost.Math. Each is a template only so that a program compiles the
// special functions of just those that it uses.

#include <boost/math/policies/error_handling.hpp>
#include <bquad/measures/marginal.hpp>
#include <bquad/numerics/special.hpp>

namespace bquad {
namespace detail {

/// Boost's own root finder gives up at some probabilities, as for beta(0.5, 2) near 1.
template <class BoostDistribution>
double sure_quantile(const BoostDistribution& law, double probability) {
  try {
    return quantile(law, probability);
  } catch (const boost::math::evaluation_error&) {
    auto [lower, upper] = support(law);
    for (double middle = 0; (middle = lower / 2 + upper / 2) > lower && middle < upper;) {
      (cdf(law, middle) < probability ? lower : upper) = middle;
    }
    return lower;
  }
}

/// The law of location + scale X. Boost refuses arguments outside the support; here they are valid.
template <class BoostDistribution>
Marginal boost_marginal(const BoostDistribution& law, double location = 0, double scale = 1) {
  const auto ends = support(law);
  return Marginal({{[=](double x) {
                      return x / scale > ends.first && x / scale < ends.second
                                 ? pdf(law, x / scale) / scale
                                 : 0.0;
                    },
                    [=](double x) {
                      if (x / scale <= ends.first) {
                        return 0.0;
                      }
                      return x / scale < ends.second ? cdf(law, x / scale) : 1.0;
                    },
                    [=](double probability) { return scale * sure_quantile(law, probability); }},
                   location});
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

/// A normal distribution restricted to [lower, upper]; either bound may be infinite. `mean` and
/// `sd` are those before the restriction, and the interval must hold some of its mass.
Marginal truncated_normal(double mean, double sd, double lower, double upper);

}  // namespace marginal
}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/measures/distributions.ipp>
#endif
