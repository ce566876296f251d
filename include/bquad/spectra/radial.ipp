#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/spectra/radial.hpp>
#include <cmath>

namespace bquad::detail {

/// `stretch` draws the factor on a standard normal vector; `log_profile` is the log density at
/// unit lengthscales, as a function of |w|^2.
inline Spectrum radial_spectrum(const Vector& lengthscales, Closure<double(Random&)> stretch,
                                Closure<double(double)> log_profile) {
  double log_volume = 0;
  for (const double lengthscale : lengthscales) {
    log_volume += std::log(lengthscale);
  }
  const auto from_normals = [lengthscales, stretch = std::move(stretch)](const Vector& normals,
                                                                         Random& random) -> Vector {
    const double factor = stretch(random);
    return tabulate(normals.size(),
                    [&](Index i) { return factor * (normals[i] / lengthscales[i]); });
  };
  return {
      [from_normals, dimension = lengthscales.size()](Random& random) {
        return from_normals(random.normals(dimension), random);
      },
      [lengthscales, log_volume, log_profile = std::move(log_profile)](const Vector& frequency) {
        return std::exp(log_volume + log_profile(sum_of(frequency.size(), [&](Index i) {
                          return square(frequency[i] * lengthscales[i]);
                        })));
      },
      from_normals};
}

BQUAD_INLINE Spectrum rbf_spectrum(const Vector& lengthscales) {
  const double constant = -0.5 * static_cast<double>(lengthscales.size()) * std::log(two_pi);
  return radial_spectrum(
      lengthscales, [](Random&) { return 1.0; },
      [=](double norm2) { return constant - norm2 / 2; });
}

BQUAD_INLINE Spectrum matern_spectrum(const Vector& lengthscales, double nu) {
  const double half = static_cast<double>(lengthscales.size()) / 2;
  const double constant = log_gamma(nu + half) - log_gamma(nu) - half * std::log(two_pi * nu);
  return radial_spectrum(
      lengthscales, [=](Random& random) { return std::sqrt(nu / random.gamma(nu)); },
      [=](double norm2) { return constant - (nu + half) * std::log1p(norm2 / (2 * nu)); });
}

BQUAD_INLINE Spectrum rational_quadratic_spectrum(const Vector& lengthscales, double alpha) {
  const double half = static_cast<double>(lengthscales.size()) / 2;
  const double constant = half * std::log(alpha / two_pi) - log_gamma(alpha);
  return radial_spectrum(
      lengthscales, [=](Random& random) { return std::sqrt(random.gamma(alpha) / alpha); },
      [=](double norm2) {
        return constant + log_scaled_bessel_k(alpha - half, std::sqrt(2 * alpha * norm2));
      });
}

}  // namespace bquad::detail
