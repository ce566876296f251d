#pragma once

#include <bquad/kernels/factors.hpp>
#include <bquad/spectra/line.hpp>

namespace bquad::detail {

BQUAD_INLINE Vector PeriodicFactor::second_parameter(const Options& options) {
  return require_each("period", options.period, require_positive);
}

BQUAD_INLINE Spectrum PeriodicFactor::spectrum() const {
  return periodic_spectrum(1 / inverse_length, 1 / frequency);
}

BQUAD_INLINE Spectrum TaperFactor::spectrum() const { return taper_spectrum(1 / inverse_length); }

}  // namespace bquad::detail
