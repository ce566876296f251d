#pragma once

// Cuts a polygon into trapezoids with vertical sides.

#include <bquad/core/types.hpp>
#include <vector>

namespace bquad::detail {

/// A straight line above an interval of x, by its heights at the two ends.
struct Side {
  double left = 0;
  double right = 0;
};

struct Trapezoid {
  double left = 0;
  double right = 0;
  Side bottom;
  Side top;

  [[nodiscard]] double left_height() const { return top.left - bottom.left; }
  [[nodiscard]] double right_height() const { return top.right - bottom.right; }
  [[nodiscard]] double area() const {
    return (right - left) * (left_height() + right_height()) / 2;
  }
};

/// What lies inside an odd number of the rings, as offsets from `origin`. Neighbours in the list
/// are mostly neighbours in the plane. Rings may touch; throws `std::invalid_argument` where they
/// cross.
std::vector<Trapezoid> trapezoids_of(const std::vector<Matrix>& rings, const Vector& origin);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/numerics/rules/trapezoids.ipp>
#endif
