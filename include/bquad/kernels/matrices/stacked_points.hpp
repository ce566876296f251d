#pragma once

#include <bquad/core/types.hpp>

namespace bquad::detail {

/// A stacked point says what was observed as well as where. After the inputs come the axis of a
/// slope, or -1 for a value, and a step: the observation is the slope times that length.
inline constexpr Index stacked_columns = 2;

/// The stacked points for the values at these points.
Matrix as_values(const Points& x);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/kernels/matrices/stacked_points.ipp>
#endif
