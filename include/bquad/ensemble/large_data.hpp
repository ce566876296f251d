#pragma once

// The default model for more points than an exact one should take.

#include <bquad/models/low_rank/model.hpp>

namespace bquad::detail {

/// Past this many points, `integrate` uses a low-rank model.
inline constexpr Index largest_exact_default = 4096;

/// Equispaced where it serves; otherwise Nystrom, with a rank that keeps `size` rows affordable.
LowRankRecipe large_data_recipe(const AnyMeasure& measure, const MeansRule& rule, double size);

/// The same recipe, but it picks the most likely radial kernel in place of fitting the given one.
LowRankRecipe with_chosen_kernel(LowRankRecipe recipe, const AnyMeasure& measure);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/large_data.ipp>
#endif
