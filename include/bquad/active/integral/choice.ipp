#pragma once

#include <algorithm>
#include <bit>
#include <bquad/active/design.hpp>
#include <bquad/active/integral/choice.hpp>
#include <bquad/active/integral/greedy.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/diagnostics/failures.hpp>
#include <bquad/ensemble/ensemble.hpp>
#include <bquad/kernels/erased/screened.hpp>
#include <bquad/kernels/erased/unordered.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/models/exponentiated.hpp>
#include <cmath>
#include <vector>

namespace bquad::detail {

BQUAD_INLINE Index first_design_size(Index dimension) {
  return static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(4 * (dimension + 1) + 4)));
}

BQUAD_INLINE bool is_continuous(const AnyMeasure& measure) {
  for (Index axis = 0; axis < measure.dimension && !measure.samples; ++axis) {
    if (const Marginal* law = measure.marginal(axis);
        law == nullptr || !local_law(*law).has_atoms()) {
      return true;
    }
  }
  return false;
}

/// The first `count` points of the Sobol design that are not among those taken, allowing for a
/// file's rounding. A point is repeated, or near a failure, only if the design has too few others.
inline Matrix next_sobol_points(const AnyMeasure& measure, const Ledger& runs, Index count,
                                std::uint64_t seed) {
  const Matrix taken = runs.taken();
  const bool repeats = !is_continuous(measure);
  const Index needed = taken.rows() + count;
  const Index spare = repeats || runs.failed.rows() > 0
                          ? 3 * std::min(needed, Index{1} << 20U) + coverage_probes
                          : 0;
  const Matrix design = design_points(measure, needed + spare, seed);
  Vector distances = Vector::Constant(design.rows(), infinity);
  if (taken.rows() > 0) {
    const Vector units = reciprocals_of(axis_spreads(design, design));
    const Vector origin = copy_of_row(design, 0);
    distances = nearest_distances(scaled_columns(centred(design, origin), units),
                                  scaled_columns(centred(taken, origin), units));
  }
  const double same = square(std::min(3e-2, 0.1 / static_cast<double>(needed))) *
                      std::pow(static_cast<double>(design.cols()), 3);
  const std::vector<Index> first = repeats ? first_occurrences(design) : every_row(design.rows());
  std::vector<Index> rows = split_by_failures(design, runs.x, runs.failed).in_order();
  if (rows.empty()) {
    return design.topRows(count);
  }
  const auto repeated = std::stable_partition(rows.begin(), rows.end(), [&](Index row) {
    return first[row] == row && distances[row] > std::min(same, 1e-3);
  });
  // Repeats go on through the design, and do not start it again.
  std::rotate(repeated, repeated + std::min<Index>(taken.rows(), rows.end() - repeated),
              rows.end());
  for (std::size_t again = 0; std::ssize(rows) < count; ++again) {
    rows.push_back(rows[again]);
  }
  rows.resize(count);
  return select_rows(design, rows);
}

/// Near 0, a kernel falls as the square of the lag if its functions have derivatives, and as the
/// lag itself if not.
inline bool is_differentiable(const AnyKernel& kernel) {
  if (const auto* screened = kernel.as<Screened>()) {
    return is_differentiable(screened->within());
  }
  if (const auto* unordered = kernel.as<Unordered>()) {
    return is_differentiable(unordered->within());
  }
  const Vector step = 1e-3 * lengthscales_of(kernel);
  const Matrix lags = tabulate(3, step.size(), [&](Index steps, Index axis) {
    return static_cast<double>(steps) * step[axis];
  });
  const Vector values = cross_covariance(kernel, lags, lags.topRows(1));
  return values[0] - values[2] > 3 * (values[0] - values[1]);
}

/// The member by which to choose points, or null. Greedy points are better than Sobol's only under
/// a model that has found the function smooth.
inline const Member* guide_of(const Ensemble& ensemble) {
  const Average& average = ensemble.average();
  const Member& member = *average.answers()[average.leading_kernel()].member;
  const ExactGp* gp = member.process()->exact();
  if (gp == nullptr) {
    return nullptr;
  }
  const Vector errors = gp->data().y - gp->leave_one_out().mean;
  const bool predicts = root_mean_square(errors) < 0.5 * column_spreads(gp->data().y)[0];
  return predicts && is_differentiable(gp->kernel()) ? &member : nullptr;
}

inline Matrix guided_points(const Member& guide, const AnyMeasure& measure, const Ledger& runs,
                            Index count, std::uint64_t seed) {
  const ExactGp& gp = *guide.process()->exact();
  const InputMap& map = guide.map();
  Closure<Vector(const Points&)> means;
  double noise = gp.settings().noise.mean();
  // Noise at its floor is only a safeguard; taken at face value, it would draw points to average
  // it.
  noise *= noise < 10 * noise_floor(gp.data().size()) * gp.kernel_scale() ? 0.01 : 1;
  if (!guide.is_linear()) {
    const PointSource source = [&](Index size, Index replicate) {
      return even_points(map.measure(), size, seed, replicate);
    };
    means = [&gp, tilted = Exponentiated(
                               *guide.process(),
                               gp.data().offset + gp.data().scale * gp.data().y.maxCoeff(), source)
                               .tilted_points()](const Points& x) {
      return kernel_times(gp.kernel(), x, tilted.points, tilted.weights);
    };
  } else {
    const KernelMeans exact = Automatic().means(gp.kernel(), map.measure(), 1e-14);
    noise = std::max(noise, exact.sampled ? 0 : 10 * exact.error());
    means = exact.at;
  }
  const Matrix taken = runs.taken();
  Matrix pool = candidate_pool(measure, count, seed + static_cast<std::uint64_t>(taken.rows()));
  if (const CandidateRows rows = split_by_failures(pool, runs.x, runs.failed);
      std::ssize(rows.clear) >= count) {
    pool = select_rows(pool, rows.clear);
  } else {
    return next_sobol_points(measure, runs, count, seed);
  }
  return select_rows(
      pool, greedy_rows(gp.kernel(), means, map.apply(taken), map.apply(pool), count, noise));
}

BQUAD_INLINE Matrix integral_points(const Surrogate* fitted, const AnyMeasure& measure,
                                    const Ledger& runs, Index count, std::uint64_t seed) {
  const Member* guide = fitted != nullptr ? guide_of(fitted->ensemble()) : nullptr;
  return guide != nullptr ? guided_points(*guide, measure, runs, count, seed)
                          : next_sobol_points(measure, runs, count, seed);
}

}  // namespace bquad::detail
