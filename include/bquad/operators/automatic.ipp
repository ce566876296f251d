#pragma once

#include <algorithm>
#include <bquad/operators/automatic.hpp>
#include <bquad/operators/grid/fft_means.hpp>
#include <bquad/operators/monte_carlo.hpp>
#include <bquad/operators/sample_sums.hpp>
#include <bquad/operators/wrapped.hpp>

namespace bquad {
namespace detail {

inline std::optional<KernelMeans> best_leaf(const AnyKernel& kernel, const AnyMeasure& measure,
                                            const Accuracy& accuracy) {
  constexpr Index most_grid_axes = 3;
  try {
    if (auto means = closed_or_separable_leaf(kernel, measure, accuracy)) {
      return means;
    }
  } catch (const Unsupported&) {  // too many terms, so the grid is next
  }
  if (kernel.stationary() && measure.density && measure.dimension <= most_grid_axes) {
    return refined_convolution(kernel, measure, accuracy, interpolation<Lagrange>);
  }
  return std::nullopt;
}

BQUAD_INLINE KernelMeans warned_if_missed(std::optional<KernelMeans> best,
                                          const Accuracy& accuracy) {
  if (accuracy.demanded && best->relative_error() > accuracy.tolerance) {
    warn(best->warnings,
         advising("tolerance_missed",
                  {text("No operator reached the tolerance ", accuracy.tolerance, "; the best, ",
                        best->method, ", reached ", roughly(best->relative_error())),
                   {Remedy::more_memory},
                   "accept that"}));
  }
  return std::move(*best);
}

inline KernelMeans automatic_means(const AnyKernel& kernel, const AnyMeasure& measure,
                                   const AutomaticOptions& options, double aim) {
  const Accuracy accuracy = accuracy_for(options.tolerance, aim, options.memory_budget);
  std::optional<KernelMeans> best;
  try {
    best = measure.samples ? sample_means(kernel, *measure.samples)
                           : unwrapped_means(kernel, measure,
                                             [&](const AnyKernel& within, const AnyMeasure& part) {
                                               return decompose(within, part, accuracy, best_leaf);
                                             });
  } catch (const OverBudget&) {  // no grid fits, so sampling is next
  }
  // Sampling is worth trying only where a grid did badly.
  const double good_enough = accuracy.demanded ? std::max(accuracy.tolerance, 1e-7) : 1e-4;
  if (!best || (best->relative_error() > good_enough && measure.sample)) {
    const SamplingScheme& scheme =
        measure.sample && !measure.from_unit_cube ? random_scheme : sobol_scheme;
    KernelMeans sampled = sampled_means(kernel, measure, scheme,
                                        {.tolerance = options.tolerance,
                                         .seed = options.seed,
                                         .memory_budget = options.memory_budget});
    if (!best || sampled.relative_error() < best->relative_error()) {
      best = std::move(sampled);
    }
  }
  return warned_if_missed(std::move(best), accuracy);
}

}  // namespace detail

BQUAD_INLINE detail::KernelMeans Automatic::means(const detail::AnyKernel& kernel,
                                                  const detail::AnyMeasure& measure,
                                                  double aim) const {
  return detail::automatic_means(kernel, measure, options_, aim);
}

}  // namespace bquad
