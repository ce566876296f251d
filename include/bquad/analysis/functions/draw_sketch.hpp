#pragma once

// A draw from a fit of many rows costs the square of those at each point. So the members are drawn
// once, at a few anchors, and every question takes its draws from those. A kernel carries the
// smooth part of their errors to other points, which borrow the rest from an anchor with a like
// value.

#include <bquad/analysis/functions/shared_kernel.hpp>
#include <bquad/ensemble/draws.hpp>
#include <cstdint>
#include <memory>
#include <vector>

namespace bquad::detail {

class DrawSketch {
 public:
  /// It refers to the draws. The anchors follow the measure.
  DrawSketch(const FunctionDraws& draws, Matrix anchors, std::uint64_t seed);

  /// As `FunctionDraws::draw`.
  [[nodiscard]] Matrix draw(Index batch, const Points& x) const;

  /// As `FittedFunction::mean_errors`, for points that vary along so many inputs.
  [[nodiscard]] Matrix mean_errors(const Points& x, Index free_inputs) const;

 private:
  const FunctionDraws& draws_;
  Matrix anchors_;
  /// The anchors by the mean function's value, and those values.
  std::vector<Index> order_;
  Vector sorted_means_;
  /// Each has a column for each draw of each batch in turn.
  Matrix errors_;
  Vector levels_;
  Matrix residuals_;
  std::shared_ptr<const SharedKernel> kernel_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/functions/draw_sketch.ipp>
#endif
