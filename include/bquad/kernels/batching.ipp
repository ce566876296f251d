#pragma once

#include <bquad/kernels/batching.hpp>

namespace bquad::detail {

BQUAD_INLINE void for_each_pair(
    const Points& a, const Points& b,
    const std::function<void(Index, Index, const Vector&, const Vector&)>& body) {
  Vector first(a.cols());
  Vector second(a.cols());
  for (Index j = 0; j < b.rows(); ++j) {
    second = b.row(j).transpose();
    for (Index i = 0; i < a.rows(); ++i) {
      first = a.row(i).transpose();
      body(i, j, first, second);
    }
  }
}

}  // namespace bquad::detail
