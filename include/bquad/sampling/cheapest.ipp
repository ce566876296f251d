#pragma once

#include <bquad/kernels/matrices/low_rank.hpp>
#include <bquad/sampling/cheapest.hpp>
#include <bquad/sampling/cholesky.hpp>
#include <bquad/sampling/ciq.hpp>
#include <bquad/sampling/nufft.hpp>

namespace bquad::detail {

BQUAD_INLINE std::vector<Draw> CheapestSampler::draws(const SamplingTask& task) {
  const auto n = static_cast<double>(task.size());
  const std::size_t budget = task.options.memory_budget;
  const bool dense_fits = fits_budget(n * n, budget);
  if (task.noise == 0 || (n <= 512 && dense_fits)) {
    return Cholesky::draws(task);
  }
  if (SeriesPlanner::serves(task.kernel)) {
    const double doubles = SeriesRequest(task).doubles();
    if (fits_budget(doubles, budget) &&
        doubles * static_cast<double>(task.count) < n * n * (4 + n / 1000)) {
      std::vector<Draw> draws = Nufft::draws(task);
      if (draws.front().total_variation_bound <= task.total_variation) {
        return draws;
      }
    }
  }
  if (dense_fits) {
    // A factor of an eighth of the full rank costs a small part of Cholesky, so it is worth a
    // try.
    PivotedCholesky factor = gram_factor(task.kernel, task.x, 1e-14);
    const auto certified = [&] {
      return task.variation_from(factor.residual_trace()) <= task.total_variation;
    };
    while (!certified() && factor.grow(task.size() / 8 - factor.rank())) {
    }
    if (!certified()) {
      return Cholesky::draws(task);
    }
  }
  return PreconditionedCiq().draws(task);
}

}  // namespace bquad::detail
