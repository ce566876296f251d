#pragma once

// From a measure back to the unit cube, for many points at once.

#include <bquad/measures/any_measure.hpp>
#include <bquad/measures/points/even_points.hpp>

namespace bquad::detail {

/// Whether `from_unit_cube` can be undone: the inputs are continuous, and independent or joined by
/// a copula.
bool has_map_to_unit_cube(const AnyMeasure& measure);

Matrix mapped_to_unit_cube(const AnyMeasure& measure, Matrix points);

/// The cdf of each value. For a measure's first input, it is the first coordinate in the cube.
Vector levels_of(const Marginal& marginal, const Vector& values);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/measures/points/unit_cube.ipp>
#endif
