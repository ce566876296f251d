#pragma once

// The marginals that come from Boost.Math. Each is a template only so that a program compiles the
// special functions of just those that it uses.

#include <boost/math/distributions/beta.hpp>
#include <boost/math/distributions/exponential.hpp>
#include <boost/math/distributions/gamma.hpp>
#include <boost/math/distributions/lognormal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/distributions/triangular.hpp>
#include <boost/math/distributions/weibull.hpp>
#include <bquad/measures/marginal.hpp>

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

/// Any continuous Boost.Math distribution.
template <class BoostDistribution>
  requires requires(const BoostDistribution& law) { pdf(law, 0.5); }
Marginal custom(const BoostDistribution& distribution) {
  return detail::boost_marginal(distribution);
}

/// ln x is normal with mean mu and sd sigma.
template <class Policy = detail::BoostPolicy>
Marginal lognormal(double mu, double sigma) {
  return detail::boost_marginal(boost::math::lognormal_distribution<double, Policy>(
      detail::require_finite("mu", mu), detail::require_positive("sigma", sigma)));
}

/// Stretched from [0, 1] to [lower, upper].
template <class Policy = detail::BoostPolicy>
Marginal beta(double a, double b, double lower = 0, double upper = 1) {
  return detail::boost_marginal(
      boost::math::beta_distribution<double, Policy>(detail::require_positive("a", a),
                                                     detail::require_positive("b", b)),
      lower, detail::interval_width(lower, upper));
}

template <class Policy = detail::BoostPolicy>
Marginal gamma(double shape, double scale) {
  return detail::boost_marginal(boost::math::gamma_distribution<double, Policy>(
      detail::require_positive("shape", shape), detail::require_positive("scale", scale)));
}

template <class Policy = detail::BoostPolicy>
Marginal exponential(double rate) {
  return detail::boost_marginal(boost::math::exponential_distribution<double, Policy>(
      detail::require_positive("rate", rate)));
}

template <class Policy = detail::BoostPolicy>
Marginal weibull(double shape, double scale) {
  return detail::boost_marginal(boost::math::weibull_distribution<double, Policy>(
      detail::require_positive("shape", shape), detail::require_positive("scale", scale)));
}

template <class Policy = detail::BoostPolicy>
Marginal triangular(double lower, double mode, double upper) {
  const double width = detail::interval_width(lower, upper);
  detail::require(lower <= mode && mode <= upper, "mode is ", mode, ", but must lie in [", lower,
                  ", ", upper, "]");
  return detail::boost_marginal(
      boost::math::triangular_distribution<double, Policy>(0, mode - lower, width), lower);
}

template <class Policy = detail::BoostPolicy>
Marginal student_t(double degrees_of_freedom, double location = 0, double scale = 1) {
  return detail::boost_marginal(
      boost::math::students_t_distribution<double, Policy>(
          detail::require_positive("degrees_of_freedom", degrees_of_freedom)),
      detail::require_finite("location", location), detail::require_positive("scale", scale));
}

/// A normal law restricted to [lower, upper]; either bound may be infinite.
inline Marginal truncated_normal(double mean, double sd, double lower, double upper) {
  detail::require_finite("mean", mean);
  detail::require_positive("sd", sd);
  detail::require(lower < upper, "lower is ", lower, " and upper is ", upper,
                  ", but lower must be less than upper");
  const double low = lower - mean;
  const double high = upper - mean;
  // The cdf keeps its digits only in the lower tail, so an upper tail is mirrored.
  const double mirror = low > 0 ? -sd : sd;
  const double start = detail::normal_cdf(low / mirror);
  const double mass = detail::normal_cdf(high / mirror) - start;
  detail::require(std::abs(mass) > 1e-290, "[", lower, ", ", upper,
                  "] holds no mass of the normal law, to double precision");
  return Marginal(
      {{[=](double x) {
          return x >= low && x <= high ? detail::normal_density(x / sd) / (mirror * mass) : 0;
        },
        [=](double x) {
          return (detail::normal_cdf(std::clamp(x, low, high) / mirror) - start) / mass;
        },
        [=](double probability) {
          const double level = std::min(start + probability * mass, 1 - detail::epsilon);
          return std::clamp(mirror * detail::normal_quantile(level), low, high);
        }},
       mean});
}

}  // namespace marginal
}  // namespace bquad
