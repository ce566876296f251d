#pragma once

#include <bquad/core/types.hpp>
#include <vector>

namespace bquad::detail {

/// The extents of an array whose last axis is contiguous.
using Shape = std::vector<Index>;

inline Index element_count(const Shape& shape) {
  Index count = 1;
  for (const Index extent : shape) {
    count *= extent;
  }
  return count;
}

/// Steps a multi-index over the first `axes` axes of `shape`; false once it wraps around.
inline bool advance(Shape& index, const Shape& shape, Index axes) {
  for (Index axis = axes - 1; axis >= 0; --axis) {
    if (++index[axis] < shape[axis]) {
      return true;
    }
    index[axis] = 0;
  }
  return false;
}

}  // namespace bquad::detail
