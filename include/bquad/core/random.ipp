#pragma once

#include <bquad/core/errors.hpp>
#include <bquad/core/random.hpp>

namespace bquad {

BQUAD_INLINE Random::Random(std::uint64_t seed, std::uint64_t stream)
    : state_(detail::split_mix(detail::split_mix(seed + detail::split_mix_increment) +
                               detail::split_mix(~stream))) {}

BQUAD_INLINE double Random::gamma(double shape) {
  detail::require_positive("shape", shape);
  const double boost = shape < 1 ? std::pow(uniform(), 1 / shape) : 1;
  const double mode = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
  while (true) {
    const double x = normal();
    const double cube = std::pow(1 + x / std::sqrt(9 * mode), 3);
    if (cube > 0 && std::log(uniform()) < x * x / 2 + mode * (1 - cube + std::log(cube))) {
      return boost * mode * cube;
    }
  }
}

BQUAD_INLINE Matrix Random::uniforms(Index rows, Index columns) {
  return fill(rows, columns, &Random::uniform);
}

BQUAD_INLINE Matrix Random::normals(Index rows, Index columns) {
  return fill(rows, columns, &Random::normal);
}

// Row by row, so that asking for more rows keeps the earlier ones.
BQUAD_INLINE Matrix Random::fill(Index rows, Index columns, double (Random::*draw)()) {
  Matrix values(detail::require_at_least("rows", rows, 0),
                detail::require_at_least("columns", columns, 0));
  for (Index row = 0; row < rows; ++row) {
    for (Index column = 0; column < columns; ++column) {
      values(row, column) = (this->*draw)();
    }
  }
  return values;
}

namespace detail {

BQUAD_INLINE Random random_for(std::uint64_t seed, Stream use, Index index) {
  return Random(seed, (static_cast<std::uint64_t>(use) << 56U) + static_cast<std::uint64_t>(index));
}

BQUAD_INLINE std::vector<Index> random_subset(Index size, Index count, std::uint64_t seed) {
  // The inside-out shuffle, so that a few more rows change the subset little.
  std::vector<Index> indices(count);
  Random random = random_for(seed, Stream::subset);
  for (Index i = 0; i < size; ++i) {
    if (const auto place = static_cast<Index>(random() % (i + 1)); place < count) {
      if (i < count) {
        indices[i] = indices[place];
      }
      indices[place] = i;
    }
  }
  return indices;
}

}  // namespace detail
}  // namespace bquad
