#pragma once

// Rows that are spaced by logarithms say that the function is simple in the logarithm of the input.

#include <bquad/ensemble/maps/input_map.hpp>

namespace bquad::detail {

/// Maps each such input with a flat measure to t, and takes t as uniform. Null if there is none.
SharedMap logarithmic_map(const AnyMeasure& measure, const Matrix& x);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/maps/logarithmic_map.ipp>
#endif
