#pragma once

// A regular grid, and a measure put on it as masses.

#include <bquad/measures/any_measure.hpp>
#include <bquad/numerics/fft.hpp>
#include <bquad/numerics/lagrange.hpp>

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

/// A box that leaves out at most `tail` of the measure.
Lattice covering_box(const AnyMeasure& measure, double tail);

/// The Gauss nodes in a cell on each axis: fewer as the dimension makes them dear.
int density_rule_order(Index dimension);

/// Signed masses on the nodes, which sum to the density's integral over the box.
Vector lattice_masses(const AnyMeasure& measure, const Lattice& lattice);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/operators/grid/lattice.ipp>
#endif
