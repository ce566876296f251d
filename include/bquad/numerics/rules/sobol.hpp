#pragma once

#include <bquad/core/types.hpp>
#include <cstdint>

namespace bquad::detail {

/// The size of Boost's table of direction numbers.
inline constexpr Index max_sobol_dimension = 3667;

/// Scrambled Sobol points strictly inside the unit cube. A smaller count gives a prefix.
Matrix sobol_points(Index count, Index dimension, std::uint64_t seed, Index replicate = 0);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/numerics/rules/sobol.ipp>
#endif
