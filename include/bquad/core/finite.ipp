#pragma once

#include <bit>
#include <bquad/core/finite.hpp>
#include <cstdint>

namespace bquad::detail {

inline constexpr std::uint64_t exponent_mask = 0x7ff0'0000'0000'0000;

BQUAD_INLINE bool is_finite(double value) {
  return (std::bit_cast<std::uint64_t>(value) & exponent_mask) != exponent_mask;
}

BQUAD_INLINE bool is_normal(double value) {
  return is_finite(value) && (std::bit_cast<std::uint64_t>(value) & exponent_mask) != 0;
}

BQUAD_INLINE bool all_finite(const ConstBlock& values) {
  for (Index column = 0; column < values.cols(); ++column) {
    for (Index row = 0; row < values.rows(); ++row) {
      if (!is_finite(values(row, column))) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace bquad::detail
