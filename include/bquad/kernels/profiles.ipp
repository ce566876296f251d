#pragma once

#include <algorithm>
#include <bquad/core/errors.hpp>
#include <bquad/core/function_ref.hpp>
#include <bquad/kernels/profiles.hpp>
#include <bquad/numerics/functions/special.hpp>

namespace bquad::detail {

BQUAD_INLINE ScaleMixture gamma_mixture(double shape, double tolerance,
                                        FunctionRef<double(double)> rate) {
  const double digits = -std::log(tolerance);
  const double step =
      std::max(0.9 * square(std::numbers::pi) / (digits + 2 * shape + 2),
               two_pi / (0.75 * (digits + 2) + 1.2 * std::sqrt(2 * shape * digits)));
  ScaleMixture mixture;
  double total = 0;
  for (const int direction : {-1, 1}) {  // outwards from the mode, until the tail is negligible
    for (int node = std::min(direction, 0);; node += direction) {
      const double offset = node * step;
      const double weight = std::exp(shape * (offset - std::expm1(offset)));
      if (weight < tolerance * std::min(shape * step, 1.0) / 4) {
        break;
      }
      mixture.weights.push_back(weight);
      mixture.rates.push_back(rate(shape * std::exp(offset)));
      total += weight;
    }
  }
  for (double& weight : mixture.weights) {
    weight /= total;
  }
  return mixture;
}

BQUAD_INLINE Spectrum RbfProfile::spectrum(const Vector& lengthscales) {
  return rbf_spectrum(lengthscales);
}

BQUAD_INLINE ScaleMixture RationalQuadraticProfile::mixture(double tolerance) const {
  require<Unsupported>(alpha >= 1e-3, {Remedy::fft, Remedy::quasi_monte_carlo}, "alpha is ", alpha,
                       ", but a sum of Gaussians needs at least 0.001");
  return gamma_mixture(alpha, tolerance, [this](double s) { return std::sqrt(s / (2 * alpha)); });
}

}  // namespace bquad::detail
