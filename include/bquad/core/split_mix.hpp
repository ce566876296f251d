#pragma once

// SplitMix64, whose nth number can be found without those before it. A GPU runs this too.

#include <cstdint>

namespace bquad::detail {

inline constexpr std::uint64_t split_mix_increment = 0x9e3779b97f4a7c15U;

constexpr std::uint64_t split_mix(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

/// Strictly between 0 and 1.
constexpr double as_uniform(std::uint64_t bits) {
  return (static_cast<double>(bits >> 12U) + 0.5) * 0x1p-52;
}

}  // namespace bquad::detail
