#pragma once

#include <bquad/core/shared.hpp>
#include <bquad/ensemble/scale/solvers.hpp>
#include <bquad/ensemble/search/selection.hpp>
#include <bquad/models/exact.hpp>
#include <bquad/models/exact_process.hpp>
#include <bquad/models/low_rank/process.hpp>
#include <bquad/models/sloped_process.hpp>
#include <bquad/models/vecchia/likelihood.hpp>
#include <bquad/models/vecchia/process.hpp>
#include <string_view>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE std::shared_ptr<const Process> kernel_process(const Hyperparameters& found,
                                                           Observations data,
                                                           const AnyMeasure& measure, Solver solver,
                                                           const Settings& settings) {
  const FitOptions& options = settings.fit;
  if (data.has_gradients()) {
    return shared_new<const SlopedProcess>(found, std::move(data), settings.rule(measure),
                                           options.execution);
  }
  if (solver == Solver::exact) {
    require_gram_memory(data.size(), 1, options.memory_budget);
    return shared_new<const ExactProcess>(found, data, settings.rule(measure), options.execution);
  }
  if (solver == Solver::vecchia) {
    const auto process =
        shared_new<const VecchiaProcess>(found, std::move(data), measure, settings.rule(measure),
                                         options.seed, options.memory_budget);
    process->cells(options.progress);
    return process;
  }
  const Observations sample = data.at_most(largest_sample, options.seed);
  const LowRankRecipe recipe =
      settings.low_rank_recipe(measure, static_cast<double>(data.size()), true);
  const LearnedBasis learned = basis_for(
      found, {{}, &sample, bounding_box(data.x), 0, options.memory_budget, options.progress},
      options.seed, recipe.basis);
  return shared_new<const LowRankProcess>(learned, std::move(data), options.progress);
}

BQUAD_INLINE std::optional<Hyperparameters> refined_kernel(const Hyperparameters& found,
                                                           const Observations& data,
                                                           const Settings& settings) {
  FitOptions options = settings.fit;
  for (auto& [axis, lengthscale] : options.fixed_lengthscales) {
    lengthscale = lengthscales_of(found.kernel)[axis];  // in the units of the map
  }
  if (options.progress) {  // its searches each count from 0
    options.progress = [whole = settings.fit.progress](std::string_view stage, double) {
      return whole(stage, 0);
    };
  }
  return refined_on_neighbourhoods(
      found, data,
      [&](const AnyKernel& kernel, Index step) {
        return settings.model.kernel ? std::nullopt : roughened(kernel, step);
      },
      options);
}

}  // namespace bquad::detail
