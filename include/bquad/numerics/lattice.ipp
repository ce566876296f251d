#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/numerics/lattice.hpp>

namespace bquad::detail {

BQUAD_INLINE Shape Lattice::nodes() const {
  Shape shape = cells;
  for (Index& extent : shape) {
    extent += 1 + 2 * margin;
  }
  return shape;
}

BQUAD_INLINE Matrix Lattice::positions(const Points& x) const {
  return tabulate(x.rows(), x.cols(), [&](Index row, Index axis) {
    return position(axis, x(row, axis) - origin[axis]);
  });
}

BQUAD_INLINE Matrix Lattice::node_offsets() const {
  const Shape shape = nodes();
  Matrix offsets(element_count(shape), dimension());
  Shape index(shape.size(), 0);
  for (Index row = 0; row < offsets.rows(); ++row, advance(index, shape, dimension())) {
    for (Index axis = 0; axis < dimension(); ++axis) {
      offsets(row, axis) = offset(axis, static_cast<double>(index[axis]));
    }
  }
  return offsets;
}

BQUAD_INLINE Lattice Lattice::refined() const {
  Shape counts = cells;
  for (Index& count : counts) {
    count *= 2;
  }
  return with_cells(counts);
}

}  // namespace bquad::detail
