#pragma once

// Where to evaluate, when the kernel is known or nothing is.

#include <bquad/active/greedy.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/operators/embedding.hpp>

namespace bquad {

struct DesignOptions {
  double noise_variance = 0;
  std::uint64_t seed = 0;
};

namespace detail {

inline Matrix design_points(const AnyMeasure& measure, Index count, std::uint64_t seed) {
  require_memory("the design",
                 3 * static_cast<double>(require_at_least("count", count, 1)) *
                     static_cast<double>(measure.dimension),
                 "ask for fewer points");
  return typical_points(measure, count, seed);
}

/// Candidates for greedy choice, apart from any design with the same seed.
inline Matrix candidate_pool(const AnyMeasure& measure, Index count, std::uint64_t seed) {
  return design_points(
      measure,
      std::max(Index{4096}, 4 * std::min(require_at_least("count", count, 1), Index{1} << 40U)),
      ~seed);
}

inline Matrix greedy_points(const AnyKernel& kernel, const AnyMeasure& measure, Index count,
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

}  // namespace detail

/// Scrambled Sobol points mapped to the measure, one in each row. A power of two is best, and a
/// longer design starts with the shorter. A measure that can only be sampled gives random points.
template <Measure M>
Matrix sobol_design(const M& measure, Index count, std::uint64_t seed = 0) {
  Automatic::check<Rbf, M>();
  return detail::design_points(detail::erase_measure(measure), count, seed);
}

/// The `count` points that, added one at a time to those `taken`, most lower the integral's
/// variance.
template <Kernel K, Measure M>
Matrix greedy_design(const K& kernel, const M& measure, Index count, const Matrix& taken = {},
                     const DesignOptions& options = {}) {
  Automatic::check<K, M>();
  const detail::AnyMeasure erased = detail::erase_measure(measure);
  return detail::greedy_points({kernel, erased.dimension}, erased, count, taken, options);
}

}  // namespace bquad
