#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/numerics/rules/sobol.hpp>
#include <bquad/spectra/spread.hpp>

namespace bquad::detail {

BQUAD_INLINE Matrix spread_frequencies(Spectrum spectrum, Index count, Index dimension,
                                       Random& random) {
  if (spectrum.from_normals && dimension <= max_sobol_dimension) {
    spectrum.sample = [from_normals = spectrum.from_normals,
                       cube = sobol_points(count, dimension, random()),
                       row = Index{0}](Random& rest) mutable {
      Vector normals = copy_of_row(cube, row++);
      transform_entries(normals, normal_quantile);
      return from_normals(normals, rest);
    };
  }
  return draw_frequencies(spectrum, count, dimension, random);
}

}  // namespace bquad::detail
