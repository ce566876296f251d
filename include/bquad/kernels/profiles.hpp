#pragma once

// Each radial formula with its name, its spectrum and its form as a mixture of Gaussians.

#include <bquad/kernels/formulas.hpp>
#include <bquad/kernels/kernel.hpp>
#include <bquad/numerics/simd.hpp>
#include <bquad/spectra/radial.hpp>
#include <string>

namespace bquad {

struct RationalQuadraticOptions {
  double variance = 1;
  double alpha = 1;
};

namespace detail {

/// A profile as sum_m weight_m exp(-(rate_m r)^2).
struct ScaleMixture {
  std::vector<double> weights;
  std::vector<double> rates;
};

/// E exp(-(rate(s) r)^2) over s ~ Gamma(shape, 1), by the trapezoid rule in ln s.
inline ScaleMixture gamma_mixture(double shape, double tolerance,
                                  const std::function<double(double)>& rate) {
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

struct FixedShape {
  using Options = KernelOptions;
  static constexpr bool has_shape = false;
};

struct RbfProfile : RbfFormula, FixedShape {
  static std::string name() { return "rbf"; }
  static Spectrum spectrum(const Vector& lengthscales) { return rbf_spectrum(lengthscales); }
  static ScaleMixture mixture(double /*tolerance*/) { return {{1}, {std::numbers::sqrt2 / 2}}; }
};

template <int twice_nu>
struct MaternProfile : MaternFormula<twice_nu>, FixedShape {
  static constexpr double nu = twice_nu / 2.0;

  static std::string name() { return "matern" + std::to_string(twice_nu) + "2"; }
  static Spectrum spectrum(const Vector& lengthscales) { return matern_spectrum(lengthscales, nu); }

  static ScaleMixture mixture(double tolerance) {
    return gamma_mixture(nu, tolerance, [](double s) { return std::sqrt(nu / (2 * s)); });
  }
};

struct RationalQuadraticProfile : RationalQuadraticFormula {
  using Options = RationalQuadraticOptions;
  static constexpr bool has_shape = true;

  static std::string name() { return "rational-quadratic"; }

  template <std::same_as<Vector> Lengthscales>
  [[nodiscard]] Spectrum spectrum(const Lengthscales& lengthscales) const {
    return rational_quadratic_spectrum(lengthscales, typename Lengthscales::Scalar{alpha});
  }

  [[nodiscard]] ScaleMixture mixture(double tolerance) const {
    require<Unsupported>(
        alpha >= 1e-3, "alpha is ", alpha,
        ", but a sum of Gaussians needs at least 0.001; use Fft or QuasiMonteCarlo");
    return gamma_mixture(alpha, tolerance, [this](double s) { return std::sqrt(s / (2 * alpha)); });
  }
};

}  // namespace detail
}  // namespace bquad
