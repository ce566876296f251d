#pragma once

// A measure, put on a regular grid as masses.

#include <bquad/measures/any_measure.hpp>
#include <bquad/numerics/fft.hpp>
#include <bquad/numerics/lattice.hpp>

namespace bquad::detail {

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
