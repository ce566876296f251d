#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/numerics/grid.hpp>
#include <bquad/operators/grid/lattice.hpp>
#include <vector>

namespace bquad::detail {

BQUAD_INLINE Lattice covering_box(const AnyMeasure& measure, double tail) {
  const Index dimension = measure.dimension;
  if (!measure.factors()) {
    const Box box = measure.support(tail);
    return {box.lower, Vector::Zero(dimension), box.upper - box.lower};
  }
  Lattice lattice{Vector(dimension), Vector(dimension), Vector(dimension)};
  for (Index axis = 0; axis < dimension; ++axis) {
    const LocalLaw& law = local_law(measure.marginals[axis]);
    const auto [lower, upper] = law.bulk(tail / static_cast<double>(dimension));
    lattice.origin[axis] = law.location;
    lattice.lower[axis] = lower;
    lattice.widths[axis] = upper - lower;
  }
  return lattice;
}

// A Gauss rule is spread by the transpose of interpolation. That keeps a high order at the edges of
// a box, where masses equal to the density would have order 2.

inline Vector marginal_masses(const LocalLaw& law, const Lattice& lattice, Index axis) {
  const double shift = lattice.origin[axis] - law.location;
  const Index nodes = lattice.nodes()[axis];
  std::vector<double> cuts;
  for (Index node = Lattice::margin; node < nodes - Lattice::margin; ++node) {
    cuts.push_back(shift + lattice.offset(axis, static_cast<double>(node)));
  }
  const LineRule rule = law.panels().cut_at(cuts, Lagrange::width / 2);
  Vector masses = Vector::Zero(nodes);
  for (std::size_t i = 0; i < rule.nodes.size(); ++i) {
    // Half a cell of slack keeps an atom that rounding has put on the box's edge.
    const double position = lattice.position(axis, rule.nodes[i] - shift);
    if (position > Lattice::margin - 0.5 &&
        position < static_cast<double>(nodes - Lattice::margin) - 0.5) {
      const Lagrange::Stencil stencil(position, nodes);
      stencil.spread(rule.weights[i], masses.data() + stencil.first(), 1);
    }
  }
  return masses;
}

BQUAD_INLINE int density_rule_order(Index dimension) {
  return dimension == 1 ? 6 : std::max(6 - static_cast<int>(dimension), 2);
}

/// The masses of the density's section through `point`, over the axes from `axis` on.
inline Vector density_masses(const AnyMeasure& measure, const Lattice& lattice, Index axis,
                             Vector& point) {
  const Shape shape = lattice.nodes();
  const Index inner = element_count({shape.begin() + axis + 1, shape.end()});
  const LineRule& gauss = gauss_legendre(density_rule_order(lattice.dimension()));
  Vector masses = Vector::Zero(shape[axis] * inner);
  for (std::size_t q = 0; q < gauss.nodes.size(); ++q) {
    const double start = Lattice::margin + gauss.nodes[q];
    const Lagrange::Stencil stencil(start, shape[axis]);
    const double weight = gauss.weights[q] * lattice.step(axis);
    for (Index cell = 0; cell < lattice.cells[axis]; ++cell) {
      point[axis] = lattice.origin[axis] + lattice.offset(axis, start + static_cast<double>(cell));
      double* target = masses.data() + (stencil.first() + cell) * inner;
      if (inner == 1) {
        stencil.spread(weight * measure.density(point), target, 1);
      } else {
        const Vector section = density_masses(measure, lattice, axis + 1, point);
        for (Index i = 0; i < inner; ++i) {
          stencil.spread(weight * section[i], target + i, inner);
        }
      }
    }
  }
  return masses;
}

BQUAD_INLINE Vector lattice_masses(const AnyMeasure& measure, const Lattice& lattice) {
  if (!measure.components.empty()) {
    Vector masses = Vector::Zero(element_count(lattice.nodes()));
    for (Index c = 0; c < measure.shares.size(); ++c) {
      add_multiple(masses.data(), measure.shares[c],
                   lattice_masses(measure.components[c], lattice).data(), masses.size());
    }
    return masses;
  }
  if (measure.region) {
    return measure.masses_of_region(*measure.region, lattice);
  }
  if (!measure.factors()) {
    Vector point(lattice.dimension());
    return density_masses(measure, lattice, 0, point);
  }
  Vector masses = Vector::Constant(1, 1);
  for (Index axis = 0; axis < lattice.dimension(); ++axis) {
    const Vector line = marginal_masses(local_law(measure.marginals[axis]), lattice, axis);
    Vector outer = Vector::Zero(masses.size() * line.size());
    for (Index i = 0; i < masses.size(); ++i) {
      add_multiple(outer.data() + i * line.size(), masses[i], line.data(), line.size());
    }
    masses = std::move(outer);
  }
  return masses;
}

}  // namespace bquad::detail
