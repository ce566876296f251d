#pragma once

#include <bquad/diagnostics/checked_fit.hpp>
#include <bquad/ensemble/ensemble.hpp>
#include <bquad/ensemble/large_data.hpp>
#include <bquad/integrate.hpp>

namespace bquad::detail {

BQUAD_INLINE FitOptions fit_options(const IntegrateOptions& options) {
  return {.noise_variance = options.noise_variance,
          .fixed_lengthscales = options.fixed_lengthscales,
          .seed = options.seed,
          .memory_budget = options.memory_budget,
          .progress = options.progress};
}

inline RuleMaker automatic_rules(const FitOptions& options) {
  return [automatic = Automatic({.seed = options.seed, .memory_budget = options.memory_budget})](
             const AnyMeasure& measure) { return means_rule(automatic, measure); };
}

BQUAD_INLINE Solution default_solution(const Points& x, const ConstBlock& y,
                                       const AnyMeasure& measure, const FitOptions& options) {
  const auto solve = [&](const Observations& data, const Vector& spreads) {
    if (data.size() <= largest_exact_default) {
      return Ensemble(measure, automatic_rules(options), options).solve(data, spreads);
    }
    const LowRankRecipe recipe = large_data_recipe(measure, automatic_rules(options)(measure),
                                                   static_cast<double>(data.size()));
    return fit_low_rank(with_chosen_kernel(recipe, measure), {}, data, spreads, options);
  };
  return fit_with(solve, AnyKernel(Constant(), measure.dimension), measure, x, y, options);
}

}  // namespace bquad::detail
