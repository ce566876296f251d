#pragma once

#include <bquad/core/host_flags.hpp>  // before Boost

#include <array>
#include <boost/random/sobol.hpp>
#include <bquad/core/errors.hpp>
#include <bquad/core/random.hpp>
#include <bquad/numerics/sobol.hpp>
#include <vector>

namespace bquad::detail {

static_assert(max_sobol_dimension <= boost::random::default_sobol_table::max_dimension);

inline std::uint32_t reverse_bits(std::uint32_t bits) {
  bits = ((bits >> 1U) & 0x55555555U) | ((bits & 0x55555555U) << 1U);
  bits = ((bits >> 2U) & 0x33333333U) | ((bits & 0x33333333U) << 2U);
  bits = ((bits >> 4U) & 0x0f0f0f0fU) | ((bits & 0x0f0f0f0fU) << 4U);
  bits = ((bits >> 8U) & 0x00ff00ffU) | ((bits & 0x00ff00ffU) << 8U);
  return (bits >> 16U) | (bits << 16U);
}

/// Owen's nested scrambling: each digit is flipped by a hash of the digits before it. With the
/// bits reversed, sums and even multiples carry information in just that direction.
inline std::uint32_t scramble(std::uint32_t digits, const std::array<std::uint32_t, 8>& keys) {
  std::uint32_t bits = reverse_bits(digits);
  for (std::size_t round = 0; round < keys.size(); round += 2) {
    bits += keys[round];
    bits ^= bits * ((keys[round + 1] << 2U) | 2U);
  }
  return reverse_bits(bits);
}

BQUAD_INLINE Matrix sobol_points(Index count, Index dimension, std::uint64_t seed,
                                 Index replicate) {
  require<Unsupported>(dimension <= max_sobol_dimension, {Remedy::monte_carlo}, "the dimension is ",
                       dimension, ", but Sobol points have at most ", max_sobol_dimension);
  Random random = random_for(seed, Stream::sobol, replicate);
  std::vector<std::array<std::uint32_t, 8>> keys(dimension);
  for (auto& axis_keys : keys) {
    for (std::uint32_t& key : axis_keys) {
      key = static_cast<std::uint32_t>(random());
    }
  }
  boost::random::sobol_engine<std::uint32_t, 32> engine(dimension);
  Matrix points(count, dimension);
  for (Index row = 0; row < count; ++row) {
    for (Index axis = 0; axis < dimension; ++axis) {
      const std::uint32_t digits = row == 0 ? 0 : engine();  // Boost skips the origin
      points(row, axis) = (scramble(digits, keys[axis]) + 0.5) * 0x1p-32;
    }
  }
  return points;
}

}  // namespace bquad::detail
