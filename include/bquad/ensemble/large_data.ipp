#pragma once

#include <algorithm>
#include <bquad/ensemble/large_data.hpp>
#include <bquad/ensemble/selection.hpp>
#include <bquad/models/low_rank/equispaced.hpp>
#include <bquad/models/low_rank/nystrom.hpp>
#include <bquad/models/low_rank/toeplitz.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE LowRankRecipe large_data_recipe(const AnyMeasure& measure, const MeansRule& rule,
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

BQUAD_INLINE LowRankRecipe with_chosen_kernel(LowRankRecipe recipe, const AnyMeasure& measure) {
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
