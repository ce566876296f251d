#pragma once

// Each radial formula with its name, its spectrum and its form as a mixture of Gaussians.

#include <bquad/core/function_ref.hpp>
#include <bquad/kernels/formulas.hpp>
#include <bquad/kernels/kernel.hpp>
#include <bquad/spectra/radial.hpp>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

namespace bquad {

/// The options of `RationalQuadratic`.
struct RationalQuadraticOptions {
  /// The signal variance, in the squared units of y.
  double variance = 1;
  /// Positive, with no units. A small value mixes a wide range of lengthscales, and a large one
  /// approaches `Rbf`.
  double alpha = 1;
};

namespace detail {

/// A profile as sum_m weight_m exp(-(rate_m r)^2).
struct ScaleMixture {
  std::vector<double> weights;
  std::vector<double> rates;
};

/// E exp(-(rate(s) r)^2) over s ~ Gamma(shape, 1), by the trapezoid rule in ln s.
ScaleMixture gamma_mixture(double shape, double tolerance, FunctionRef<double(double)> rate);

struct FixedShape {
  using Options = KernelOptions;
  static constexpr bool has_shape = false;
};

struct RbfProfile : RbfFormula, FixedShape {
  static std::string name() { return "rbf"; }
  static Spectrum spectrum(const Vector& lengthscales);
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

  [[nodiscard]] Spectrum spectrum(const Vector& lengthscales) const {
    return rational_quadratic_spectrum(lengthscales, alpha);
  }

  [[nodiscard]] ScaleMixture mixture(double tolerance) const;
};

}  // namespace detail
}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/kernels/profiles.ipp>
#endif
