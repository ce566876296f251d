#pragma once

#include <algorithm>
#include <bquad/active/design.hpp>
#include <bquad/active/greedy.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/measures/point_sets.hpp>

namespace bquad::detail {

BQUAD_INLINE Matrix design_points(const AnyMeasure& measure, Index count, std::uint64_t seed) {
  require_memory("the design",
                 3 * static_cast<double>(require_at_least("count", count, 1)) *
                     static_cast<double>(measure.dimension),
                 "ask for fewer points");
  return typical_points(measure, count, seed);
}

BQUAD_INLINE Matrix candidate_pool(const AnyMeasure& measure, Index count, std::uint64_t seed) {
  return design_points(measure,
                       std::max(Index{4096}, 4 * std::min(require_at_least("count", count, 1),
                                                          std::numeric_limits<Index>::max() / 4)),
                       ~seed);
}

BQUAD_INLINE Matrix greedy_points(const AnyKernel& kernel, const AnyMeasure& measure, Index count,
                                  const Matrix& taken, const DesignOptions& options) {
  if (taken.rows() > 0) {
    require_points("taken", taken, measure.dimension);
  }
  const Matrix pool = candidate_pool(measure, count, options.seed);
  const KernelMeans means = Automatic().means(kernel, measure, 1e-14);
  const double noise = std::max(require_non_negative("noise_variance", options.noise_variance),
                                means.sampled ? 0 : 10 * means.error());
  return select_rows(pool, greedy_rows(kernel, means.at, taken, pool, count, noise));
}

}  // namespace bquad::detail
