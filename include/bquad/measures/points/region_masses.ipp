#pragma once

// By Green's theorem, the integral of f over a trapezoid is that of F along its top less that along
// its bottom, where F is f's antiderivative in y. Both steps are linear in f at the nodes, and the
// masses are their transposes. No cell is ever cut by the boundary, so the order stays high.

#include <algorithm>
#include <array>
#include <bquad/core/columns.hpp>
#include <bquad/measures/any_measure.hpp>
#include <bquad/measures/region.hpp>
#include <bquad/numerics/lattice.hpp>
#include <bquad/numerics/rules/gauss_legendre.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

/// In units of nodes.
struct NodePosition {
  double x;
  double y;
};

using StencilShares = std::array<double, Lagrange::width>;

/// Adds the weights that F has at the nodes, for one side. Columns are x, and rows are y.
inline void spread_side(NodePosition from, NodePosition to, double weight, Matrix& weights) {
  // In cells. Each rule then errs by less than the interpolation does.
  constexpr double longest_piece = 8;
  constexpr double short_piece = 0.25;
  const double length = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
  const int pieces = static_cast<int>(length / longest_piece) + 1;
  const LineRule& gauss =
      gauss_legendre(length < short_piece ? 3 : 4 + static_cast<int>(length / pieces / 2));
  for (int piece = 0; piece < pieces; ++piece) {
    for (std::size_t q = 0; q < gauss.nodes.size(); ++q) {
      const double along = (piece + gauss.nodes[q]) / pieces;
      const Lagrange::Stencil across(from.x + along * (to.x - from.x), weights.cols());
      const Lagrange::Stencil up(from.y + along * (to.y - from.y), weights.rows());
      StencilShares shares{};
      across.spread(weight * gauss.weights[q] / pieces, shares.data(), 1);
      for (Index i = 0; i < Lagrange::width; ++i) {
        up.spread(shares[i], &weights(up.first(), across.first() + i), 1);
      }
    }
  }
}

BQUAD_INLINE Vector region_masses(const Region& region, const Lattice& lattice) {
  const Shape nodes = lattice.nodes();
  const Vector shift = region.support().lower - lattice.origin;
  // What lies outside the lattice's box is lost, as for any other measure.
  const auto position = [&](double x, double y) {
    const auto along = [&](Index axis, double offset) {
      return std::clamp(lattice.position(axis, offset + shift[axis]),
                        static_cast<double>(Lattice::margin),
                        static_cast<double>(nodes[axis] - Lattice::margin - 1));
    };
    return NodePosition{along(0, x), along(1, y)};
  };
  const double cell_area = lattice.step(0) * lattice.step(1);
  Matrix weights = Matrix::Zero(nodes[1], nodes[0]);
  for (const Trapezoid& piece : trapezoids(region)) {
    for (const auto& [side, sign] : {std::pair{piece.top, 1}, {piece.bottom, -1}}) {
      const NodePosition from = position(piece.left, side.left);
      const NodePosition to = position(piece.right, side.right);
      spread_side(from, to, sign * (to.x - from.x) * cell_area, weights);
    }
  }
  // F at a node sums f's integrals over the cells below it.
  const LineRule& gauss = gauss_legendre(Lagrange::width / 2);
  Matrix masses = Matrix::Zero(nodes[1], nodes[0]);
  Vector above = Vector::Zero(nodes[0]);
  for (Index cell = nodes[1] - 2; cell >= 0; --cell) {
    StencilShares shares{};
    Index first = 0;
    for (std::size_t q = 0; q < gauss.nodes.size(); ++q) {
      const Lagrange::Stencil stencil(static_cast<double>(cell) + gauss.nodes[q], nodes[1]);
      stencil.spread(gauss.weights[q], shares.data(), 1);
      first = stencil.first();
    }
    for (Index x = 0; x < nodes[0]; ++x) {
      above[x] += weights(cell + 1, x);
      add_multiple(&masses(first, x), above[x], shares.data(), Lagrange::width);
    }
  }
  // The density's formula is smooth beyond the boundary, so it is interpolated along with f.
  const auto coordinate = [&](Index axis, Index node) {
    return lattice.origin[axis] + lattice.offset(axis, static_cast<double>(node));
  };
  for (Index x = 0; x < nodes[0]; ++x) {
    for (Index y = 0; y < nodes[1]; ++y) {
      masses(y, x) *= inner_density(region, coordinate(0, x), coordinate(1, y));
    }
  }
  return entries_of(masses);
}

}  // namespace bquad::detail
