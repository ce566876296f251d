#pragma once

#include <algorithm>
#include <boost/math/distributions/beta.hpp>
#include <boost/math/distributions/exponential.hpp>
#include <boost/math/distributions/gamma.hpp>
#include <boost/math/distributions/lognormal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/distributions/triangular.hpp>
#include <boost/math/distributions/weibull.hpp>
#include <bquad/core/errors.hpp>
#include <bquad/measures/distributions.hpp>
#include <cmath>
#include <stdexcept>

namespace bquad {
namespace detail {

/// The quantile by bisection, or an infinity if it lies where a cdf's squares would overflow.
inline double bisected_quantile(const Distribution& law, std::pair<double, double> support,
                                double probability) {
  constexpr double reach = 1e150;
  double lower = std::max(support.first, -reach);
  double upper = std::min(support.second, reach);
  for (double middle = 0; (middle = lower / 2 + upper / 2) > lower && middle < upper;) {
    (law.cdf(middle) < probability ? lower : upper) = middle;
  }
  return lower == -reach || upper == reach ? std::copysign(infinity, upper) : upper;
}

BQUAD_INLINE Marginal mended_marginal(Distribution law, std::pair<double, double> support,
                                      double location, double scale) {
  const auto is_inside = [=](double x) { return x > support.first && x < support.second; };
  const auto cdf = [=, cdf = law.cdf](double x) {
    const double t = x / scale;
    if (t <= support.first) {
      return 0.0;
    }
    return is_inside(t) ? cdf(t) : 1.0;
  };
  const auto density = [=, pdf = law.density](double x) {
    const double value = is_inside(x / scale) ? pdf(x / scale) / scale : 0;
    const bool underflowed = !is_finite(value) && !(value > 0) && (cdf(x) == 0 || cdf(x) == 1);
    return underflowed ? 0 : value;
  };
  const auto quantile = [=, law = std::move(law)](double probability) {
    try {
      if (const double found = law.quantile(probability); is_finite(found)) {
        return scale * found;
      }
    } catch (const std::domain_error&) {   // an iterate left the support
    } catch (const std::runtime_error&) {  // or overflowed, or never settled
    }
    return scale * bisected_quantile(law, support, probability);
  };
  return Marginal({{density, cdf, quantile}, location});
}

}  // namespace detail

namespace marginal {

template <class Policy>
Marginal lognormal(double mu, double sigma) {
  detail::require(
      detail::is_finite(
          std::exp(detail::require_finite("mu", mu) +
                   detail::require_positive("sigma", sigma) * detail::farthest_score)),
      {Remedy::moments}, "mu is ", mu, " and sigma is ", sigma,
      ", which give values beyond the range of double, since they are the mean and sd of ln x");
  return detail::made_by(
      "lognormal", {mu, sigma},
      detail::boost_marginal(boost::math::lognormal_distribution<double, Policy>(mu, sigma)));
}

template <class Policy>
Marginal beta(double a, double b, double lower, double upper) {
  return detail::made_by("beta", {a, b, lower, upper},
                         detail::boost_marginal(boost::math::beta_distribution<double, Policy>(
                                                    detail::require_positive("a", a),
                                                    detail::require_positive("b", b)),
                                                lower, detail::interval_width(lower, upper)));
}

template <class Policy>
Marginal gamma(double shape, double scale) {
  return detail::made_by(
      "gamma", {shape, scale},
      detail::boost_marginal(boost::math::gamma_distribution<double, Policy>(
          detail::require_positive("shape", shape), detail::require_positive("scale", scale))));
}

template <class Policy>
Marginal exponential(double rate) {
  return detail::made_by(
      "exponential", {rate},
      detail::boost_marginal(boost::math::exponential_distribution<double, Policy>(
          detail::require_positive("rate", rate))));
}

template <class Policy>
Marginal weibull(double shape, double scale) {
  return detail::made_by(
      "weibull", {shape, scale},
      detail::boost_marginal(boost::math::weibull_distribution<double, Policy>(
          detail::require_positive("shape", shape), detail::require_positive("scale", scale))));
}

template <class Policy>
Marginal triangular(double lower, double mode, double upper) {
  const double width = detail::interval_width(lower, upper);
  detail::require(lower <= mode && mode <= upper, "mode is ", mode, ", but must lie in [", lower,
                  ", ", upper, "]");
  return detail::made_by(
      "triangular", {lower, mode, upper},
      detail::boost_marginal(
          boost::math::triangular_distribution<double, Policy>(0, mode - lower, width), lower));
}

template <class Policy>
Marginal student_t(double degrees_of_freedom, double location, double scale) {
  return detail::made_by(
      "student_t", {degrees_of_freedom, location, scale},
      detail::boost_marginal(
          boost::math::students_t_distribution<double, Policy>(
              detail::require_positive("degrees_of_freedom", degrees_of_freedom)),
          detail::require_finite("location", location), detail::require_positive("scale", scale)));
}

#ifdef BQUAD_COMPILED
template Marginal lognormal(double, double);
template Marginal beta(double, double, double, double);
template Marginal gamma(double, double);
template Marginal exponential(double);
template Marginal weibull(double, double);
template Marginal triangular(double, double, double);
template Marginal student_t(double, double, double);
#endif

BQUAD_INLINE Marginal gumbel(double location, double scale) {
  detail::require_positive("scale", scale);
  return detail::made_by(
      "gumbel", {location, scale},
      Marginal({{[=](double x) { return std::exp(-x / scale - std::exp(-x / scale)) / scale; },
                 [=](double x) { return std::exp(-std::exp(-x / scale)); },
                 [=](double probability) { return -scale * std::log(-std::log(probability)); }},
                detail::require_finite("location", location)}));
}

BQUAD_INLINE Marginal loguniform(double lower, double upper) {
  detail::interval_width(detail::require_positive("lower", lower), upper);
  const double span = std::log(detail::require_finite("upper / lower", upper / lower));
  return detail::made_by(
      "loguniform", {lower, upper},
      Marginal({{[=](double x) { return x >= lower && x <= upper ? 1 / (x * span) : 0; },
                 [=](double x) { return std::log(std::clamp(x, lower, upper) / lower) / span; },
                 [=](double probability) {
                   return std::min(lower * std::exp(probability * span), upper);
                 }},
                0,
                detail::LocalLaw::Family::loguniform,
                span}));
}

}  // namespace marginal
}  // namespace bquad
