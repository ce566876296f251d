#pragma once

#include <bquad/core/rows.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/sampling/random_function.hpp>
#include <bquad/spectra/features.hpp>
#include <cmath>
#include <complex>

namespace bquad {

BQUAD_INLINE RandomFunction::RandomFunction(Matrix frequencies, double variance, Vector origin,
                                            Random& random)
    : frequencies_(std::move(frequencies)),
      amplitudes_(frequencies_.rows()),
      offsets_(frequencies_.rows()),
      origin_(std::move(origin)) {
  // A normal multiple of a cosine plus one of a sine, in polar form, which halves the work.
  for (Index r = 0; r < amplitudes_.size(); ++r) {
    amplitudes_[r] = std::sqrt(-2 * std::log(random.uniform()) * variance /
                               static_cast<double>(amplitudes_.size()));
    offsets_[r] = random.uniform();
  }
}

BQUAD_INLINE Vector RandomFunction::at(const detail::Points& x, const Execution& execution) const {
  detail::require_points("x", x, origin_.size());
  return detail::sum_of_cosines(execution, detail::centred(x, origin_), frequencies_, amplitudes_,
                                offsets_);
}

BQUAD_INLINE double RandomFunction::operator()(const Vector& point) const {
  return at(point.transpose())[0];
}

BQUAD_INLINE double RandomFunction::integral_over(const detail::AnyMeasure& measure) const {
  detail::require_size("a point of this function", origin_, measure.dimension);
  detail::require<Unsupported>(
      static_cast<bool>(measure.characteristic),
      "the measure has no characteristic function; use sample_with_integral");
  double total = 0;
  for (Index r = 0; r < amplitudes_.size(); ++r) {
    total += (std::polar(amplitudes_[r], detail::two_pi * offsets_[r]) *
              measure.characteristic(frequencies_.row(r).transpose(), origin_))
                 .real();
  }
  return detail::times_mass(total, measure.mass);
}

}  // namespace bquad
