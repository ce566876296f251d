#pragma once

// Finite sets of points that stand for a measure.

#include <bquad/measures/any_measure.hpp>
#include <cstdint>
#include <vector>

namespace bquad::detail {

WeightedPoints random_points(const AnyMeasure& measure, Index count, std::uint64_t seed,
                             Index replicate = 0);

void require_some_mass(double total);

/// The most even points that the measure can give.
WeightedPoints even_points(const AnyMeasure& measure, Index count, std::uint64_t seed,
                           Index replicate = 0);

/// The same, for a great many points: a marginal with no closed form has its quantiles
/// interpolated, to about a millionth of its spread. With several `copies`, each row holds that
/// many independent points side by side; the measure must then factor.
WeightedPoints many_even_points(const AnyMeasure& measure, Index count, std::uint64_t seed,
                                Index replicate = 0, Index copies = 1);

/// The points with these normal scores, interpolated in the same way.
Matrix at_many_scores(const std::vector<Marginal>& marginals, Matrix scores);

/// Independent sets of `even_points`, whose spread shows their error; or the one set that `Samples`
/// is.
std::vector<WeightedPoints> replicate_sets(const AnyMeasure& measure, Index count,
                                           std::uint64_t seed);

/// Unweighted points that follow the measure; those of a bare density are resampled.
Matrix typical_points(const AnyMeasure& measure, Index count, std::uint64_t seed = 0);

/// So many typical points show where a measure lies, to about 3% of its mass.
inline constexpr Index coverage_probes = 256;

Box bounding_box(const Points& x);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/measures/point_sets.ipp>
#endif
