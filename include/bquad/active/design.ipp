#pragma once

#include <algorithm>
#include <bquad/active/design.hpp>
#include <bquad/active/integral/greedy.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/measures/points/unit_cube.hpp>
#include <bquad/numerics/rules/rank1_lattice.hpp>
#include <utility>

namespace bquad::detail {

inline void require_design_size(const AnyMeasure& measure, Index count) {
  require_memory("the design",
                 3 * static_cast<double>(require_at_least("count", count, 1)) *
                     static_cast<double>(measure.dimension),
                 "ask for fewer points");
}

BQUAD_INLINE Matrix design_points(const AnyMeasure& measure, Index count, std::uint64_t seed) {
  require_design_size(measure, count);
  return typical_points(measure, count, seed);
}

BQUAD_INLINE Matrix lattice_points(const AnyMeasure& measure, Index count, std::uint64_t seed) {
  require(count <= most_lattice_points, "count is ", count, ", but a lattice has at most ",
          most_lattice_points, " points");
  require_design_size(measure, count);
  require<Unsupported>(measure.from_unit_cube && !measure.samples,
                       "a lattice needs a measure with quantiles, which samples and a bare density "
                       "lack; use sobol_design");
  Rank1Lattice lattice{count, lattice_generator(count, measure.dimension),
                       Vector(measure.dimension)};
  Random random = random_for(seed, Stream::monte_carlo);
  const Eigen::ArrayXd indices = lattice_indices(0, count);
  Matrix levels(count, measure.dimension);
  for (Index axis = 0; axis < measure.dimension; ++axis) {
    lattice.offsets[axis] = static_cast<double>(random() % count) + lattice_cell_offset;
    levels.col(axis) = 2 * lattice.distances(axis, indices);
  }
  return mapped_from_unit_cube(measure, std::move(levels));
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
