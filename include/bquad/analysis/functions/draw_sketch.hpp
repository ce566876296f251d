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
  DrawSketch(const DrawSketch&) = delete;
  DrawSketch& operator=(const DrawSketch&) = delete;

  /// As `FunctionDraws::draw`.
  [[nodiscard]] Matrix draw(Index batch, const Points& x) const;

  /// As `FittedFunction::mean_errors`, for points that vary along so many inputs.
  [[nodiscard]] Matrix mean_errors(const Points& x, Index free_inputs) const;

 private:
  /// Each draw's mean error, a kernel through the rest, and that kernel's held-out errors.
  struct Parts {
    Vector levels;
    std::shared_ptr<const SharedKernel> kernel;
    Matrix residuals;
  };

  [[nodiscard]] Parts split_errors(std::uint64_t seed) const;

  const FunctionDraws& draws_;
  Matrix anchors_;
  /// The mean function there, and the anchors in the order of that.
  Vector means_;
  std::vector<Index> order_;
  /// A column for each draw of each batch in turn.
  Matrix errors_;
  Lazy<Parts> parts_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/functions/draw_sketch.ipp>
#endif
