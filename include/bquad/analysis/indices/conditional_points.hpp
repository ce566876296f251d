#pragma once

// Pairs of points of a measure that agree on some inputs, and are otherwise independent.

#include <bquad/measures/any_measure.hpp>
#include <cstdint>
#include <vector>

namespace bquad::detail {

class ConditionalPoints {
 public:
  /// Each replicate has its own points; those of a chain come from their own stretch of it.
  ConditionalPoints(const AnyMeasure& measure, Index count, std::uint64_t seed, Index replicate);

  /// Otherwise the other inputs are borrowed from the point that is nearest in the held ones.
  [[nodiscard]] static bool is_exact(const AnyMeasure& measure);

  [[nodiscard]] const Matrix& points() const { return points_; }

  /// These rows of the points, with all but the `held` inputs drawn again. Any neighbours are
  /// sought in a pool that is `thinning` times smaller than usual.

  [[nodiscard]] Matrix redrawn(const std::vector<Index>& held, Index first, Index size,
                               Index thinning = 1) const;

 private:
  [[nodiscard]] Matrix neighbours(const std::vector<Index>& held, Index first, Index size,
                                  Index thinning) const;

  const AnyMeasure& measure_;
  Matrix points_;
  /// Independent of the points.
  Matrix others_;
  /// For a copula, the normal scores of the points; `others_` are scores too.
  Matrix scores_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/indices/conditional_points.ipp>
#endif
