#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/core/errors.hpp>
#include <bquad/spectra/spectrum.hpp>

namespace bquad::detail {

BQUAD_INLINE Matrix draw_frequencies(const Spectrum& spectrum, Index count, Index dimension,
                                     Random& random) {
  Matrix frequencies(count, dimension);
  for (Index row = 0; row < count; ++row) {
    const Vector frequency = spectrum.sample(random);
    require(frequency.size() == dimension && all_finite(frequency),
            "the spectral density must give ", dimension, " finite numbers a frequency");
    set_row(frequencies, row, frequency);
  }
  return frequencies;
}

}  // namespace bquad::detail
