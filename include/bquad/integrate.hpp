#pragma once

#include <bquad/diagnostics/checked_fit.hpp>
#include <bquad/ensemble/large_data.hpp>

namespace bquad {

struct IntegrateOptions {
  /// One value, or one for each point. Fitted if not given.
  Numbers noise_variance{};
  /// Lengthscales to hold at these values, by axis.
  std::map<Index, double> fixed_lengthscales{};
  std::uint64_t seed = 0;
  std::size_t memory_budget = default_memory_budget;
  Progress progress{};
};

namespace detail {

inline FitOptions fit_options(const IntegrateOptions& options) {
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

inline Solution default_solution(const Points& x, const ConstBlock& y, const AnyMeasure& measure,
                                 const FitOptions& options) {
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

}  // namespace detail

/// The integral of the function that has values `y` at the rows of `x`, in the user's own units.
template <Measure M>
Estimate integrate(const detail::Points& x, const detail::ConstBlock& y, const M& measure,
                   const IntegrateOptions& options = {}) {
  Automatic::check<Rbf, M>();
  return detail::default_solution(x, y, detail::erase_measure(measure),
                                  detail::fit_options(options))
      .estimate;
}

/// One estimate for each column of `ys`, each with a fit of its own.
template <Measure M>
std::vector<Estimate> integrate_each(const detail::Points& x, const detail::ConstBlock& ys,
                                     const M& measure, IntegrateOptions options = {}) {
  detail::require(ys.cols() > 0, "ys has no columns, but must have one for each output");
  detail::require_all_finite("ys", ys);
  const Progress whole = options.progress;
  std::vector<Estimate> estimates;
  for (Index column = 0; column < ys.cols(); ++column) {
    options.progress = detail::part_of(whole, column, ys.cols());
    estimates.push_back(integrate(x, ys.col(column), measure, options));
  }
  return estimates;
}

}  // namespace bquad
