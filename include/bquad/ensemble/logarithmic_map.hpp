#pragma once

// Rows that are spaced by logarithms say that the function is simple in the logarithm of the input.

#include <bquad/ensemble/input_map.hpp>

namespace bquad::detail {

/// Maps each such input with a flat measure to t = ln(1 + u/c) / ln(1 + 1/c), where u is its place
/// between its bounds, and t is uniform. Null if there is none.
SharedMap logarithmic_map(const AnyMeasure& measure, const Matrix& x);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/logarithmic_map.ipp>
#endif
