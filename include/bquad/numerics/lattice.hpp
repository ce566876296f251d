#pragma once

#include <bquad/numerics/lagrange.hpp>
#include <bquad/numerics/shape.hpp>
#include <utility>

namespace bquad::detail {

/// Cells that tile a box, with spare nodes around it so that every stencil is centred.
struct Lattice {
  static constexpr Index margin = Lagrange::width / 2;

  Vector origin;  // near the box, so that offsets from it keep their digits
  Vector lower;   // the box's corner, as an offset
  Vector widths;
  Shape cells{};

  [[nodiscard]] Index dimension() const { return origin.size(); }
  [[nodiscard]] double step(Index axis) const {
    return widths[axis] / static_cast<double>(cells[axis]);
  }

  [[nodiscard]] Shape nodes() const;

  /// In units of nodes.
  [[nodiscard]] double position(Index axis, double offset) const {
    return (offset - lower[axis]) / step(axis) + margin;
  }
  [[nodiscard]] double offset(Index axis, double position) const {
    return lower[axis] + (position - margin) * step(axis);
  }

  [[nodiscard]] Matrix positions(const Points& x) const;

  /// Every node's offset, in the order of the values.
  [[nodiscard]] Matrix node_offsets() const;

  [[nodiscard]] Lattice with_cells(Shape counts) const {
    return {origin, lower, widths, std::move(counts)};
  }

  [[nodiscard]] Lattice refined() const;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/numerics/lattice.ipp>
#endif
