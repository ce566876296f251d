#pragma once

#include <bquad/kernels/constant.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/models/exact_gp.hpp>
#include <bquad/models/solution.hpp>
#include <bquad/models/warnings.hpp>
#include <bquad/sampling/cholesky.hpp>
#include <cmath>

namespace bquad {

BQUAD_INLINE std::vector<Draw> Cholesky::draws(const detail::SamplingTask& task) {
  const Index n = task.size();
  detail::require_memory(detail::text("Cholesky at ", n, " points"),
                         detail::square(static_cast<double>(n)), task.options.memory_budget, "",
                         {Remedy::preconditioned_ciq, Remedy::nufft});
  const detail::ExactGp prior(task.kernel, {task.x, Vector::Zero(n), {}},
                              {.noise = Vector::Constant(n, task.noise)});
  const double jitter = prior.settings().jitter * prior.kernel_scale();
  // Rounding is set aside unless the noise is so small that it matters.
  const double rounding = task.variation_from(
      4 * detail::epsilon * static_cast<double>(n) * prior.kernel_scale() + jitter * std::sqrt(n));
  Matrix normals(n, task.count);
  for (Index i = 0; i < task.count; ++i) {
    normals.col(i) = task.stream(i).normals(n);
  }
  std::vector<Draw> draws;
  detail::for_each_range(0, task.count, 16, [&](Index first, Index size) {
    detail::report(task.options.progress, "sampling", first, task.count);
    const Matrix values = prior.factor().colour(normals.middleCols(first, size));
    for (Index i = 0; i < size; ++i) {
      const bool exact = jitter == 0 && (rounding < 1e-6 || task.noise == 0);
      draws.push_back({.y = values.col(i),
                       .total_variation_bound = exact ? 0 : rounding,
                       .method = "cholesky",
                       .rank = n});
      if (jitter > 0) {
        draws.back().warnings.push_back(detail::jitter_warning(jitter));
      }
    }
  });
  return draws;
}

}  // namespace bquad
