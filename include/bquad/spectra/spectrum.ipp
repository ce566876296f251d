#pragma once

#include <bquad/core/errors.hpp>
#include <bquad/numerics/sobol.hpp>
#include <bquad/numerics/special.hpp>
#include <bquad/spectra/spectrum.hpp>

namespace bquad::detail {

BQUAD_INLINE Matrix draw_frequencies(const Spectrum& spectrum, Index count, Index dimension,
                                     Random& random) {
  Matrix frequencies(count, dimension);
  for (Index row = 0; row < count; ++row) {
    const Vector frequency = spectrum.sample(random);
    require(frequency.size() == dimension && all_finite(frequency),
            "the spectral density must give ", dimension, " finite numbers a frequency");
    frequencies.row(row) = frequency.transpose();
  }
  return frequencies;
}

BQUAD_INLINE Matrix spread_frequencies(Spectrum spectrum, Index count, Index dimension,
                                       Random& random) {
  if (spectrum.from_normals && dimension <= max_sobol_dimension) {
    spectrum.sample = [from_normals = spectrum.from_normals,
                       cube = sobol_points(count, dimension, random()),
                       row = Index{0}](Random& rest) mutable {
      return from_normals(cube.row(row++).transpose().unaryExpr(&normal_quantile), rest);
    };
  }
  return draw_frequencies(spectrum, count, dimension, random);
}

}  // namespace bquad::detail
