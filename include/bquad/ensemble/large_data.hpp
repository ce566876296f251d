#pragma once

// The default model for more points than an exact one should take.

#include <bquad/ensemble/ensemble.hpp>
#include <bquad/models/low_rank/equispaced.hpp>
#include <bquad/models/low_rank/nystrom.hpp>

namespace bquad::detail {

/// Past this many points, `integrate` uses a low-rank model.
inline constexpr Index largest_exact_default = 4096;

/// Equispaced where it serves; otherwise Nystrom, with a rank that keeps `size` rows affordable.
inline LowRankRecipe large_data_recipe(const AnyMeasure& measure, const MeansRule& rule,
                                       double size) {
  const auto rank = static_cast<Index>(std::clamp(std::sqrt(1e11 / size), 256.0, 1536.0));
  return recipe_with_exact_fit(
      [=](const BasisRequest& request) {
        try {
          if (SeriesPlanner::serves(request.kernel)) {
            return equispaced_basis({}, measure, rule, request, 4 * most_direct_modes);
          }
        } catch (const OverBudget&) {  // too many frequencies
        }
        return nystrom_basis({.rank = rank}, measure, rule, request);
      },
      rule);
}

/// The same recipe, but it picks the most likely radial kernel in place of fitting the given one.
inline LowRankRecipe with_chosen_kernel(LowRankRecipe recipe, const AnyMeasure& measure) {
  recipe.learn = [=, learn = recipe.learn](BasisRequest request, const Vector& spreads,
                                           const FitOptions& options) {
    const Hyperparameters found = most_likely_kernel(measure, *request.sample, spreads, options);
    if (recipe.faithful_to_kernel) {
      return basis_for(found, request, options.seed, recipe.basis);
    }
    request.kernel = found.kernel;
    return learn(request, spreads, options);
  };
  return recipe;
}

}  // namespace bquad::detail
