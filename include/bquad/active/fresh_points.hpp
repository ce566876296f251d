#pragma once

// The rule that every planner's points obey: they are finite, in the measure, and not yet taken.

#include <bquad/measures/any_measure.hpp>
#include <cstdint>

namespace bquad::detail {

/// The `wanted` points, with any that breaks the rule moved to a point nearby that keeps it. There
/// are fewer of them only if the measure has no more points.
Matrix fresh_points_near(const Matrix& wanted, const Matrix& taken, const AnyMeasure& measure,
                         std::uint64_t seed);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/fresh_points.ipp>
#endif
