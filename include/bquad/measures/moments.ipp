#pragma once

#include <bquad/core/errors.hpp>
#include <bquad/core/function_ref.hpp>
#include <bquad/measures/moments.hpp>
#include <cmath>
#include <numbers>

namespace bquad {

namespace detail {

inline double checked_sd(const Moments& moments) {
  require_finite("mean", moments.mean);
  return require_positive("sd", moments.sd);
}

/// The squared coefficient of variation.
inline double relative_variance(const Moments& moments) {
  return square(checked_sd(moments) / require_positive("mean", moments.mean));
}

/// The shape parameter at which a family has the moments, if its relative variance rises with it.
inline double shape_for(const Moments& moments, FunctionRef<double(double)> variance_at) {
  // Outside these, the formulas cancel or overflow.
  double lower = 1e-5;
  double upper = 150;
  const double wanted = relative_variance(moments);
  require(variance_at(lower) < wanted && wanted < variance_at(upper), "sd / mean is ",
          moments.sd / moments.mean, ", but for this family must lie between ",
          roughly(std::sqrt(variance_at(lower))), " and ", roughly(std::sqrt(variance_at(upper))));
  while (upper > lower * (1 + 4 * epsilon)) {
    const double middle = std::sqrt(lower * upper);
    (variance_at(middle) < wanted ? lower : upper) = middle;
  }
  return upper;
}

}  // namespace detail

namespace marginal {

BQUAD_INLINE Marginal uniform(const Moments& moments) {
  const double half = std::numbers::sqrt3 * detail::checked_sd(moments);
  return uniform(moments.mean - half, moments.mean + half);
}

BQUAD_INLINE Marginal normal(const Moments& moments) { return normal(moments.mean, moments.sd); }

BQUAD_INLINE Marginal gumbel(const Moments& moments) {
  const double scale = detail::checked_sd(moments) * std::sqrt(6.0) / std::numbers::pi;
  return gumbel(moments.mean - std::numbers::egamma * scale, scale);
}

BQUAD_INLINE Marginal lognormal(const Moments& moments) {
  const double variance = std::log1p(detail::relative_variance(moments));
  return lognormal(std::log(moments.mean) - variance / 2, std::sqrt(variance));
}

// The bounds are a centre times exp(-half) and exp(half).
BQUAD_INLINE Marginal loguniform(const Moments& moments) {
  const double half = detail::shape_for(moments, [](double h) { return h / std::tanh(h) - 1; });
  const double centre = moments.mean * half / std::sinh(half);
  return loguniform(centre * std::exp(-half), centre * std::exp(half));
}

BQUAD_INLINE Marginal gamma(const Moments& moments) {
  const double variance = detail::relative_variance(moments);
  return gamma(1 / variance, moments.mean * variance);
}

// The k-th moment is scale^k Gamma(1 + k / shape).
BQUAD_INLINE Marginal weibull(const Moments& moments) {
  const double inverse_shape = detail::shape_for(moments, [](double inverse) {
    return std::expm1(detail::log_gamma(1 + 2 * inverse) - 2 * detail::log_gamma(1 + inverse));
  });
  return weibull(1 / inverse_shape, moments.mean / std::exp(detail::log_gamma(1 + inverse_shape)));
}

BQUAD_INLINE Marginal beta(const Moments& moments, double lower, double upper) {
  const double share = (moments.mean - lower) / detail::interval_width(lower, upper);
  const double total = (moments.mean - lower) * (upper - moments.mean) /
                           detail::square(detail::checked_sd(moments)) -
                       1;
  detail::require(total > 0, "mean is ", moments.mean, " and sd is ", moments.sd, ", but on [",
                  lower, ", ", upper,
                  "] the variance must be less than (mean - lower) (upper - mean)");
  return beta(share * total, (1 - share) * total, lower, upper);
}

}  // namespace marginal

}  // namespace bquad
