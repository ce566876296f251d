#pragma once

// Large sets of points that stand for a measure, and replicates of them.

#include <bquad/measures/any_measure.hpp>
#include <bquad/measures/points/even_points.hpp>
#include <cstdint>
#include <vector>

namespace bquad::detail {

/// `even_points`, for a great many points: a marginal with no closed form has its quantiles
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

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/measures/points/point_sets.ipp>
#endif
