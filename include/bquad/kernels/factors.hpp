#pragma once

// One-dimensional kernels of unit variance, from which products over axes are built. Each has the
// roles of its parameters, and gives its value followed by its derivative in each of them.

#include <array>
#include <bquad/kernels/radial.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/spectra/algebra.hpp>
#include <string>

namespace bquad {

/// The options of `Periodic`.
struct PeriodicOptions {
  /// The signal variance, in the squared units of y.
  double variance = 1;
  /// In the units of the inputs: one for every axis, or one for each.
  Numbers period = 1;
};

/// The options of `AnovaRbf` and the `AnovaMatern` kernels.
struct AnovaOptions {
  /// The signal variance, in the squared units of y.
  double variance = 1;
  /// The variance of an input's main effect, relative to that of the constant term: one for every
  /// axis, or one for each. An interaction has the product of its inputs' effects, so small values
  /// favour a function that is nearly additive.
  Numbers effect = 1;
};

namespace detail {

template <class Profile>
struct ProfileFactor {
  using Options = KernelOptions;
  static constexpr std::array roles{Parameter::Role::length};

  explicit ProfileFactor(const double* values) : inverse_length(1 / values[0]) {}

  static std::string name() { return "product-" + Profile::name(); }
  [[nodiscard]] Radial<Profile> radial(double variance) const {
    return Radial<Profile>(1 / inverse_length, {.variance = variance});
  }
  [[nodiscard]] Spectrum spectrum() const { return radial(1).spectrum(1); }

  template <class T>
  BQUAD_ALWAYS_INLINE std::array<T, 2> operator()(T lag) const {
    return along_axis(Profile(), lag, inverse_length);
  }

  /// A Matern factor is a polynomial in t = rate |lag|, times the decay e^-t.
  [[nodiscard]] double rate() const
    requires requires { Profile::rate(); }
  {
    return Profile::rate() * inverse_length;
  }

  template <class T>
  [[nodiscard]] BQUAD_ALWAYS_INLINE T from_decay(T t, T decay) const {
    return Profile::from_decay(t, decay).value;
  }

  double inverse_length;
};

template <class Profile>
struct AnovaFactor {
  using Options = AnovaOptions;
  static constexpr std::array roles{Parameter::Role::length, Parameter::Role::shape};

  explicit AnovaFactor(const double* values) : varying(values), blend(AnovaBlend::of(values[1])) {}

  static std::string name() { return "anova-" + Profile::name(); }
  static Vector second_parameter(const Options& options) {
    return require_each("effect", options.effect, require_positive);
  }

  [[nodiscard]] Spectrum spectrum() const {
    return mixed_spectrum({zero_frequency(1), varying.spectrum()},
                          Numbers{blend.level, blend.share}.values());
  }

  template <class T>
  BQUAD_ALWAYS_INLINE std::array<T, 3> operator()(T lag) const {
    return blend(varying(lag));
  }

  [[nodiscard]] double rate() const
    requires requires { Profile::rate(); }
  {
    return varying.rate();
  }

  template <class T>
  [[nodiscard]] BQUAD_ALWAYS_INLINE T from_decay(T t, T decay) const {
    return blend(std::array{varying.from_decay(t, decay), T(0.0)})[0];
  }

  ProfileFactor<Profile> varying;
  AnovaBlend blend;
};

/// exp(-2 sin^2(pi lag / period) / l^2)
struct PeriodicFactor {
  using Options = PeriodicOptions;
  static constexpr std::array roles{Parameter::Role::shape, Parameter::Role::period};

  explicit PeriodicFactor(const double* values)
      : inverse_length(1 / values[0]), frequency(1 / values[1]) {}

  static std::string name() { return "periodic"; }
  static Vector second_parameter(const Options& options);
  [[nodiscard]] Spectrum spectrum() const;

  template <class T>
  BQUAD_ALWAYS_INLINE std::array<T, 3> operator()(T lag) const {
    const T turns = lag * T(frequency);
    const T sine = simd::sin_pi(turns - simd::nearbyint(turns)) * T(inverse_length);
    const T value = simd::exp_negative(T(-2.0) * sine * sine);
    return {value, value * sine * sine * T(4 * inverse_length),
            value * simd::sincos_turns(turns).sin * turns *
                T(two_pi * frequency * square(inverse_length))};
  }

  double inverse_length;
  double frequency;
};

/// Melkumyan and Ramos: (2 + cos 2 pi r)(1 - r)/3 + sin(2 pi r)/(2 pi) for r < 1, else 0.
struct TaperFactor {
  using Options = KernelOptions;
  static constexpr std::array roles{Parameter::Role::length};

  explicit TaperFactor(const double* values) : inverse_length(1 / values[0]) {}

  static std::string name() { return "taper"; }
  [[nodiscard]] Spectrum spectrum() const;

  template <class T>
  BQUAD_ALWAYS_INLINE std::array<T, 2> operator()(T lag) const {
    const T r = simd::min(simd::abs(lag) * T(inverse_length), T(1.0));  // both formulas vanish at 1
    const auto wave = simd::sincos_turns(r);
    const T rest = (T(1.0) - r) * T(1.0 / 3);
    const T descent = T(two_pi) * wave.sin * rest + T(2.0 / 3) * (T(1.0) - wave.cos);
    return {(T(2.0) + wave.cos) * rest + wave.sin * T(1 / two_pi), descent * r * T(inverse_length)};
  }

  double inverse_length;
};

}  // namespace detail
}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/kernels/factors.ipp>
#endif
