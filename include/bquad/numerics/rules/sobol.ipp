#pragma once

#include <array>
#include <bit>
#include <boost/random/detail/sobol_table.hpp>
#include <bquad/core/errors.hpp>
#include <bquad/core/random.hpp>
#include <bquad/numerics/rules/sobol.hpp>

namespace bquad::detail {

/// Joe and Kuo's table. Boost's engine for it would bring all of Boost.Multiprecision.
using SobolTable = boost::random::detail::qrng_tables::sobol;
static_assert(max_sobol_dimension <= SobolTable::max_dimension);

inline constexpr int sobol_digits = 32;

/// What each bit of a point's Gray code adds to one coordinate (Bratley and Fox 1988, section 2).
inline std::array<std::uint32_t, sobol_digits> direction_numbers(Index axis) {
  const unsigned polynomial = axis == 0 ? 0 : SobolTable::polynomial(axis - 1);
  const int degree = axis == 0 ? sobol_digits : static_cast<int>(std::bit_width(polynomial)) - 1;
  std::array<std::uint32_t, sobol_digits> numbers{};
  for (int bit = 0; bit < degree; ++bit) {
    const std::uint32_t start = axis == 0 ? 1 : SobolTable::minit(axis - 1, bit);
    numbers[bit] = start << (sobol_digits - 1 - bit);
  }
  for (int bit = degree; bit < sobol_digits; ++bit) {
    numbers[bit] = numbers[bit - degree] >> degree;
    for (int lag = 1; lag <= degree; ++lag) {
      numbers[bit] ^= ((polynomial >> (degree - lag)) & 1U) * numbers[bit - lag];
    }
  }
  return numbers;
}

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
  Matrix points(count, dimension);
  for (Index axis = 0; axis < dimension; ++axis) {
    std::array<std::uint32_t, 8> keys{};
    for (std::uint32_t& key : keys) {
      key = static_cast<std::uint32_t>(random());
    }
    const auto directions = direction_numbers(axis);
    std::uint32_t digits = 0;
    for (Index row = 0; row < count; ++row) {
      points(row, axis) = (scramble(digits, keys) + 0.5) * 0x1p-32;
      digits ^= directions[std::countr_one(static_cast<std::uint32_t>(row)) % sobol_digits];
    }
  }
  return points;
}

}  // namespace bquad::detail
