#pragma once

// Tests for NaN and infinity, which the library uses in place of the standard ones and Eigen's.
// -ffast-math makes those always pass, and the linker may give us a host's copy of them. These read
// the bits, and in the compiled mode no host has a copy.

#include <bquad/core/types.hpp>

namespace bquad::detail {

bool is_finite(double value);

/// Finite, and neither zero nor subnormal.
bool is_normal(double value);

bool all_finite(const ConstBlock& values);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/core/finite.ipp>
#endif
