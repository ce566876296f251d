#pragma once

#include <bquad/kernels/erased/batching.hpp>

namespace bquad::detail {

BQUAD_INLINE void for_each_pair(
    const Points& a, const Points& b,
    FunctionRef<void(Index, Index, const Vector&, const Vector&)> body) {
  const auto take_row = [](const Points& points, Index row, Vector& point) {
    for (Index axis = 0; axis < point.size(); ++axis) {
      point[axis] = points(row, axis);
    }
  };
  Vector first(a.cols());
  Vector second(a.cols());
  for (Index j = 0; j < b.rows(); ++j) {
    take_row(b, j, second);
    for (Index i = 0; i < a.rows(); ++i) {
      take_row(a, i, first);
      body(i, j, first, second);
    }
  }
}

}  // namespace bquad::detail
