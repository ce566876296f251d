#pragma once

#include <bquad/numerics/functions/special.hpp>
#include <bquad/spectra/line.hpp>
#include <cmath>
#include <numbers>

namespace bquad::detail {

BQUAD_INLINE Spectrum periodic_spectrum(double lengthscale, double period) {
  return {[=](Random& random) -> Vector {
    const double rate = 1 / square(lengthscale);
    double harmonic = 0;
    if (rate > 1e4) {  // the normal limit, off by O(1/rate)
      harmonic = std::nearbyint(std::sqrt(rate) * random.normal());
    } else {
      double time = -std::log(random.uniform());
      while (time < rate) {
        harmonic += random.uniform() < 0.5 ? 1 : -1;
        time -= std::log(random.uniform());
      }
    }
    return Vector::Constant(1, two_pi * harmonic / period);
  }};
}

/// The taper is the autocorrelation of the Hann window, so its spectrum is that window's
/// transform squared. `turns` is the frequency in cycles per lengthscale.
inline double taper_density(double turns) {
  const auto sinc = [](double t) {
    return t == 0 ? 1 : std::sin(std::numbers::pi * t) / (std::numbers::pi * t);
  };
  return 2 * square(sinc(turns) + (sinc(turns - 1) + sinc(turns + 1)) / 2) / 3;
}

BQUAD_INLINE Spectrum taper_spectrum(double lengthscale) {
  return {[=](Random& random) -> Vector {
            while (true) {  // rejection under the Cauchy envelope 0.8/(1 + t^2)
              const double turns = std::tan(std::numbers::pi * (random.uniform() - 0.5));
              if (random.uniform() * 0.8 / (1 + turns * turns) < taper_density(turns)) {
                return Vector::Constant(1, two_pi * turns / lengthscale);
              }
            }
          },
          [=](const Vector& frequency) {
            return taper_density(frequency[0] * lengthscale / two_pi) * lengthscale / two_pi;
          }};
}

}  // namespace bquad::detail
