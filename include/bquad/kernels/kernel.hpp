#pragma once

#include <bquad/spectra/spectrum.hpp>
#include <concepts>
#include <cstdint>
#include <vector>

namespace bquad {

/// A covariance function of the lag a - b alone, given as `at_lag(lag)`.
template <class K>
concept StationaryKernel =
    std::copy_constructible<K> && requires(const K& kernel, const Vector& lag) {
      { kernel.at_lag(lag) } -> std::convertible_to<double>;
    };

/// A covariance function: stationary, or called as `kernel(a, b)`. It must be symmetric and
/// positive semi-definite. The library copies it, and may call it from several threads at once.
template <class K>
concept Kernel = StationaryKernel<K> ||
                 (std::copy_constructible<K> && !std::derived_from<K, Eigen::EigenBase<K>> &&
                  requires(const K& kernel, const Vector& x) {
                    { kernel(x, x) } -> std::convertible_to<double>;
                  });

/// A stationary kernel whose `spectrum(dimension)` gives its `SpectralDensity`, which methods built
/// on Fourier features need.
template <class K>
concept SpectralKernel = StationaryKernel<K> && requires(const K& kernel, Index dimension) {
  { kernel.spectrum(dimension) } -> SpectralDensity;
};

/// A product over axes of one-dimensional kernels, `factor(axis, dimension)`. With independent
/// inputs, its kernel means are found one axis at a time.
template <class K>
concept ProductKernel = Kernel<K> && requires(const K& kernel, Index axis) {
  { kernel.factor(axis, axis) } -> Kernel;
};

/// One hyperparameter. Its role tells `fit` how it scales with the data.
struct Parameter {
  /// What kind of quantity it is, which sets its bounds and starting values in a fit.
  enum class Role : std::uint8_t {
    variance,   // positive, in the squared units of y
    length,     // positive, in the units of its axis
    period,     // positive, in the units of its axis; started from the periodogram
    frequency,  // any sign, in radians per unit of its axis
    shape,      // positive, with no units
  };

  Role role = Role::shape;
  /// In the units that its role gives; not a logarithm.
  double value = 1;
  /// The input, counting from 0, to which a length, a period or a frequency belongs.
  Index axis = 0;
};

/// A kernel that `fit` can adjust. `with_parameters` takes the values in the order that
/// `parameters` lists them. With a member `gradient(a, b)` in that order too, the library uses it;
/// otherwise it takes central differences.
template <class K>
concept TrainableKernel =
    Kernel<K> && requires(const K& kernel, const Vector& values, Index dimension) {
      { kernel.parameters(dimension) } -> std::convertible_to<std::vector<Parameter>>;
      { kernel.with_parameters(values, dimension) } -> std::convertible_to<K>;
    };

/// The options of a kernel that has no shape parameter, as in `Rbf{0.5, {.variance = 2}}`.
struct KernelOptions {
  /// The signal variance, which multiplies the kernel, in the squared units of y. It must be
  /// positive. `condition` takes it as given, and `fit` learns it.
  double variance = 1;
};

namespace detail {

/// A kernel as sum_m weight_m exp(-sum_j (rate_mj lag_j)^2), with positive weights.
struct GaussianSum {
  Vector weights;
  Matrix rates;      // terms x axes
  double error = 0;  // the largest difference from the kernel, relative to its variance
};

template <class K>
concept GaussianSumKernel = requires(const K& kernel, Index dimension, double tolerance) {
  { kernel.gaussian_sum(dimension, tolerance) } -> std::same_as<GaussianSum>;
};

Vector values_of(const std::vector<Parameter>& parameters);

void append_per_axis(std::vector<Parameter>& parameters, Parameter::Role role,
                     const Vector& values);

void require_parameter_count(const Vector& values, Index count);

}  // namespace detail
}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/kernels/kernel.ipp>
#endif
