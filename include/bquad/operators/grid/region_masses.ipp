#pragma once

// By Green's theorem, the integral of f over a trapezoid is that of F along its top less that along
// its bottom, where F is f's antiderivative in y. Both steps are linear in f at the nodes, and the
// masses are their transposes. No cell is ever cut by the boundary, so the order stays high.

#include <algorithm>
#include <bquad/numerics/rules/gauss_legendre.hpp>
#include <bquad/operators/grid/lattice.hpp>
#include <bquad/operators/grid/region_masses.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

/// Adds the weights that F has at the nodes, for one side. Columns are x, and rows are y.
inline void spread_side(const Eigen::Vector2d& from, const Eigen::Vector2d& to, double weight,
                        Matrix& weights) {
  // In cells. Each rule then errs by less than the interpolation does.
  constexpr double longest_piece = 8;
  constexpr double short_piece = 0.25;
  const double length = (to - from).lpNorm<Eigen::Infinity>();
  const int pieces = static_cast<int>(length / longest_piece) + 1;
  const LineRule& gauss =
      gauss_legendre(length < short_piece ? 3 : 4 + static_cast<int>(length / pieces / 2));
  for (int piece = 0; piece < pieces; ++piece) {
    for (std::size_t q = 0; q < gauss.nodes.size(); ++q) {
      const Eigen::Vector2d at = from + (piece + gauss.nodes[q]) / pieces * (to - from);
      const Lagrange::Stencil across(at.x(), weights.cols());
      const Lagrange::Stencil up(at.y(), weights.rows());
      Eigen::Vector<double, Lagrange::width> shares =
          Eigen::Vector<double, Lagrange::width>::Zero();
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
    return Eigen::Vector2d(along(0, x), along(1, y));
  };
  const double cell_area = lattice.step(0) * lattice.step(1);
  Matrix weights = Matrix::Zero(nodes[1], nodes[0]);
  for (const Trapezoid& piece : trapezoids(region)) {
    for (const auto& [side, sign] : {std::pair{piece.top, 1}, {piece.bottom, -1}}) {
      const Eigen::Vector2d from = position(piece.left, side.left);
      const Eigen::Vector2d to = position(piece.right, side.right);
      spread_side(from, to, sign * (to.x() - from.x()) * cell_area, weights);
    }
  }
  // F at a node sums f's integrals over the cells below it.
  const LineRule& gauss = gauss_legendre(Lagrange::width / 2);
  Matrix masses = Matrix::Zero(nodes[1], nodes[0]);
  Vector above = Vector::Zero(nodes[0]);
  for (Index cell = nodes[1] - 2; cell >= 0; --cell) {
    above += weights.row(cell + 1).transpose();
    Eigen::Vector<double, Lagrange::width> shares = Eigen::Vector<double, Lagrange::width>::Zero();
    Index first = 0;
    for (std::size_t q = 0; q < gauss.nodes.size(); ++q) {
      const Lagrange::Stencil stencil(static_cast<double>(cell) + gauss.nodes[q], nodes[1]);
      stencil.spread(gauss.weights[q], shares.data(), 1);
      first = stencil.first();
    }
    masses.middleRows<Lagrange::width>(first).noalias() += shares.lazyProduct(above.transpose());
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
  return Vector::Map(masses.data(), masses.size());
}

}  // namespace bquad::detail
