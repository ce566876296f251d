#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/functions/draw_sketch.hpp>
#include <bquad/core/columns.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/numerics/empirical.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE DrawSketch::DrawSketch(const FunctionDraws& draws, Matrix anchors, std::uint64_t seed)
    : draws_(draws),
      anchors_(std::move(anchors)),
      means_(draws.mean_at(anchors_)),
      order_(ascending_order(means_)),
      errors_(draws.every_batch(anchors_)),
      parts_([this, seed] { return split_errors(seed); }) {
  for (Index draw = 0; draw < errors_.cols(); ++draw) {
    add_multiple(column_of(errors_, draw), -1, means_.data(), means_.size());
  }
}

BQUAD_INLINE DrawSketch::Parts DrawSketch::split_errors(std::uint64_t seed) const {
  const Vector levels = centroid_of(errors_);
  const Matrix varying = centred(errors_, levels);
  const Index stride = ceil_div(varying.cols(), tuning::searched_components);
  const Matrix some =
      tabulate(varying.rows(), varying.cols() / stride,
               [&](Index row, Index column) { return varying(row, column * stride); });
  const auto kernel = shared_new<const SharedKernel>(
      anchors_, choose_shared_kernel(anchors_, some, tuning::kernel_search_rows, seed), varying,
      anchors_.rows(), seed);
  return {levels, kernel, varying - kernel->held_out()};
}

BQUAD_INLINE Matrix DrawSketch::draw(Index batch, const Points& x) const {
  constexpr Index count = 2 * tuning::draw_pairs;
  const Index first = batch * count;
  if (x.rows() == anchors_.rows() && x == anchors_) {
    return tabulate(x.rows(), count, [&](Index row, Index column) {
      return means_[row] + errors_(row, first + column);
    });
  }
  const Parts& parts = parts_();
  const Vector means = draws_.mean_at(x);
  Matrix drawn = parts.kernel->mean_at(x, first, count);
  for (Index row = 0; row < x.rows(); ++row) {
    const Index donor = *std::partition_point(order_.begin(), order_.end() - 1, [&](Index anchor) {
      return means_[anchor] < means[row];
    });
    for (Index column = 0; column < count; ++column) {
      drawn(row, column) +=
          means[row] + parts.levels[first + column] + parts.residuals(donor, first + column);
    }
  }
  return drawn;
}

// What is finer than the anchors averages out over as many of them as would lie along such points.
BQUAD_INLINE Matrix DrawSketch::mean_errors(const Points& x, Index free_inputs) const {
  const auto along = static_cast<Index>(std::pow(
      anchors_.rows(), static_cast<double>(free_inputs) / static_cast<double>(free_inputs + 1)));
  const Parts& parts = parts_();
  const Vector smooth = parts.kernel->mean_over(x);
  return tabulate(2 * tuning::draw_pairs, draws_.batches(), [&](Index draw, Index batch) {
    const Index column = 2 * tuning::draw_pairs * batch + draw;
    return parts.levels[column] + smooth[column] + sum_of(along, [&](Index row) {
                                                     return parts.residuals(row, column);
                                                   }) / static_cast<double>(along);
  });
}

}  // namespace bquad::detail
