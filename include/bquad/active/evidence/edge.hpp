#pragma once

#include <bquad/core/types.hpp>

namespace bquad::detail {

/// Where a likelihood drops to nothing, as the runs on either side show it.
struct Edge {
  Matrix inside;
  Matrix outside;

  /// From the distances to the nearest run on each side.
  [[nodiscard]] Vector chance_inside(const Matrix& points) const;

  /// The share of a posterior that may be on the wrong side.
  [[nodiscard]] double error(const WeightedPoints& posterior) const;

  /// Those of the posterior's points that would best show where the edge lies.
  [[nodiscard]] Matrix next_points(const WeightedPoints& posterior, const Matrix& pending,
                                   Index count) const;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/evidence/edge.ipp>
#endif
