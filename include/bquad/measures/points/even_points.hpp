#pragma once

// Finite sets of points that stand for a measure.

#include <bquad/core/rows.hpp>
#include <bquad/measures/any_measure.hpp>
#include <cstdint>

namespace bquad::detail {

WeightedPoints equally_weighted(Matrix points);

/// The measure must have `from_unit_cube`.
Matrix mapped_from_unit_cube(const AnyMeasure& measure, Matrix points);

WeightedPoints random_points(const AnyMeasure& measure, Index count, std::uint64_t seed,
                             Index replicate = 0);

void require_some_mass(double total);

/// The most even points that the measure can give.
WeightedPoints even_points(const AnyMeasure& measure, Index count, std::uint64_t seed,
                           Index replicate = 0);

/// Unweighted points that follow the measure; those of a bare density are resampled.
Matrix typical_points(const AnyMeasure& measure, Index count, std::uint64_t seed = 0);

/// So many typical points show where a measure lies, to about 3% of its mass.
inline constexpr Index coverage_probes = 256;

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/measures/points/even_points.ipp>
#endif
