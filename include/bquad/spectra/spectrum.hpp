#pragma once

#include <bquad/core/random.hpp>
#include <concepts>
#include <functional>

namespace bquad {

/// A stationary kernel's spectrum, normalised to a probability distribution: that of the angular
/// frequency w in Bochner's theorem, k(t) = k(0) E cos(w.t). `sample(random)` draws one w. It may
/// also have a member `density(w)`, which lets `Fft` use the analytic transform.
template <class S>
concept SpectralDensity =
    std::copy_constructible<S> && requires(const S& spectrum, Random& random) {
      { spectrum.sample(random) } -> std::convertible_to<Vector>;
    };

/// The `SpectralDensity` that every built-in kernel's `spectrum(dimension)` returns.
struct Spectrum {
  /// Draws a frequency, in radians per unit of each input.
  std::function<Vector(Random&)> sample{};
  /// The probability density at a frequency. Empty if the spectrum is discrete or its density has
  /// no known form.
  std::function<double(const Vector&)> density{};
  /// Turns standard normal numbers, one for each axis, into a sample, so that Sobol points can
  /// spread the frequencies evenly. Empty if there is no such map.
  std::function<Vector(const Vector&, Random&)> from_normals{};
};

namespace detail {

template <SpectralDensity S>
Spectrum erase_spectrum(const S& spectrum) {
  if constexpr (std::same_as<S, Spectrum>) {
    return spectrum;
  } else {
    Spectrum erased{[spectrum](Random& random) -> Vector { return spectrum.sample(random); }};
    if constexpr (requires(const Vector& frequency) { spectrum.density(frequency); }) {
      erased.density = [spectrum](const Vector& frequency) { return spectrum.density(frequency); };
    }
    return erased;
  }
}

/// Independent frequencies, one in each row.
Matrix draw_frequencies(const Spectrum& spectrum, Index count, Index dimension, Random& random);

}  // namespace detail
}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/spectra/spectrum.ipp>
#endif
