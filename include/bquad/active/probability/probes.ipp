#pragma once

#include <algorithm>
#include <bit>
#include <bquad/active/constants.hpp>
#include <bquad/active/probability/probes.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/numerics/rules/sobol.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE Probes::Probes(const StandardMeasure& measure, double probability, Matrix usual,
                            Matrix all, std::uint64_t seed)
    : measure_(measure),
      radius_(-normal_quantile(
          std::max(planning::share_that_matters * std::min(probability, 1 - probability),
                   normal_cdf(-planning::farthest_limit)))),
      usual_(std::move(usual)),
      all_(std::move(all)),
      seed_(seed) {}

BQUAD_INLINE Matrix Probes::of_centre() const {
  const Matrix centre =
      measure_.from_user(measure_.runnable(Matrix::Zero(1, measure_.dimension())));
  const bool is_needed = is_finite(measure_.log_weights(centre)[0]) &&
                         nearest_distances(centre, all_)[0] > square(planning::central_radius);
  return centre.topRows(is_needed ? 1 : 0);
}

// The signs are Hadamard's. Their columns are orthogonal, so the mean square of the corners' reach
// along any direction is the cube's own. Further inputs have random signs.
BQUAD_INLINE Matrix Probes::of_cube(Index further) const {
  constexpr Index pairs = planning::corner_pairs;
  const Matrix levels = sobol_points(pairs + further, measure_.dimension(), seed_, 1);
  Matrix points = tabulate(2 * pairs + further, levels.cols(), [&](Index row, Index axis) {
    if (row >= 2 * pairs) {
      return 2 * levels(row - pairs, axis) - 1;
    }
    const int flips = axis < pairs ? std::popcount(static_cast<std::size_t>(row / 2 & axis))
                                   : static_cast<int>(2 * levels(row / 2, axis));
    return ((flips + row) % 2 == 0) == (levels(0, axis) < 0.5) ? -1.0 : 1.0;
  });
  for (Index row = 0; row < points.rows(); ++row) {
    const Vector point = copy_of_row(points, row);
    set_row(points, row, planning::overshoot * radius_ / largest_magnitude(point) * point);
  }
  return needed(points);
}

// A plane that parts such a run from the usual ones can be no nearer than the farthest of those.
BQUAD_INLINE Matrix Probes::toward(const Matrix& surprises) const {
  const Index dimension = measure_.dimension();
  const Matrix turns = 1 / std::sqrt(static_cast<double>(dimension)) *
                       normal_sobol_points(planning::tried_normals, dimension, seed_, 2);
  Matrix wanted(0, dimension);
  for (Index i = 0; i < surprises.rows() && usual_.rows() > 0; ++i) {
    const Vector run = copy_of_row(surprises, i);
    Matrix normals = centred(turns, -run.normalized());
    normals = scaled_rows(normals, entrywise(squared_lengths(normals),
                                             [](double each) { return 1 / std::sqrt(each); }));
    const Vector nearest = bounding_box(product(usual_, As::is, normals, As::transposed)).upper;
    const Vector farthest = times(normals, run);
    std::vector<Index> open = ascending_order(nearest);
    std::erase_if(open, [&](Index k) { return nearest[k] > std::min(farthest[k], radius_); });
    wanted = stack_rows(wanted, planning::tracing_overshoot * radius_ * select_rows(normals, open));
  }
  return needed(wanted);
}

BQUAD_INLINE Matrix Probes::needed(const Matrix& wanted) const {
  // A discrete input or a set of samples may not reach so far.
  const Matrix aims = measure_.from_user(measure_.runnable(wanted));
  const Vector log_weights = measure_.log_weights(aims);
  // A run on the rare side may have passed another limit than the one sought, so it stands only for
  // a probe close to it. So does a run with no values.
  Matrix taken = stack_rows(usual_, all_);
  const Index before = taken.rows();
  for (Index row = 0; row < aims.rows(); ++row) {
    const Vector aim = copy_of_row(aims, row);
    const Vector direction = copy_of_row(wanted, row).normalized();
    const Vector reaches = times(taken, direction);
    const Vector overlaps = times(taken, aim);
    const Vector lengths2 = squared_lengths(taken);
    const double enough = aim.dot(direction) / planning::overshoot;
    bool is_needed = is_finite(log_weights[row]);
    for (Index run = 0; run < taken.rows() && is_needed; ++run) {
      const double length = std::sqrt(lengths2[run]);
      const bool is_close = overlaps[run] >= planning::aligned_cosine * length * aim.norm() &&
                            length <= planning::overshoot * aim.norm();
      is_needed = reaches[run] < enough || (run >= usual_.rows() && !is_close);
    }
    if (is_needed) {
      taken = stack_rows(taken, transposed(aim));
    }
  }
  return taken.bottomRows(taken.rows() - before);
}

}  // namespace bquad::detail
