#pragma once

#include <bquad/numerics/grid.hpp>

namespace bquad::detail {

BQUAD_INLINE Shape line_start(Index line, const Shape& shape) {
  Shape index(shape.size(), 0);
  for (Index axis = std::ssize(shape) - 2; axis >= 0; --axis) {
    index[axis] = line % shape[axis];
    line /= shape[axis];
  }
  return index;
}

}  // namespace bquad::detail
