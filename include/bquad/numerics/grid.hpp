#pragma once

#include <array>
#include <bquad/core/threads.hpp>
#include <bquad/numerics/fft.hpp>
#include <cmath>
#include <concepts>
#include <vector>

namespace bquad {

/// A rule for interpolating between equally spaced nodes. Its Stencil, made from a position in
/// units of nodes and the number of nodes, reads `size()` values from node `first()` on.
template <class Scheme>
concept Interpolator = requires(const typename Scheme::Stencil stencil, const double* values) {
  requires std::constructible_from<typename Scheme::Stencil, double, Index>;
  { Scheme::width } -> std::convertible_to<Index>;
  { stencil.first() } -> std::same_as<Index>;
  { stencil.size() } -> std::same_as<Index>;
  { stencil(values, Index{1}) } -> std::same_as<double>;
};

namespace detail {

/// Values on a regular grid, the last axis contiguous.
struct GridValues {
  Shape shape;
  Vector values;
};

/// The multi-index of the start of line number `line` along the last axis.
Shape line_start(Index line, const Shape& shape);

/// The number of the line through `index`, which wraps around `shape`.
inline Index line_number(const Shape& index, const Shape& shape, Index shift = 0) {
  Index line = 0;
  for (Index axis = 0; axis + 1 < std::ssize(shape); ++axis) {
    line = line * shape[axis] + ((index[axis] + shift) % shape[axis] + shape[axis]) % shape[axis];
  }
  return line;
}

template <Interpolator Scheme>
double apply_stencils(const typename Scheme::Stencil* stencil, const Index* stride,
                      const double* values) {
  const double* first = values + stencil->first() * *stride;
  if (*stride == 1) {
    return (*stencil)(first, 1);
  }
  std::array<double, Scheme::width> section{};
  for (Index i = 0; i < stencil->size(); ++i) {
    section[i] = apply_stencils<Scheme>(stencil + 1, stride + 1, first + i * *stride);
  }
  return (*stencil)(section.data(), 1);
}

/// Interpolates axis by axis at each row of `positions`, which are in units of nodes.
template <Interpolator Scheme>
Vector interpolate(const GridValues& grid, const Matrix& positions) {
  const Index dimension = positions.cols();
  Shape strides(dimension, 1);
  for (Index axis = dimension - 2; axis >= 0; --axis) {
    strides[axis] = strides[axis + 1] * grid.shape[axis + 1];
  }
  Vector result(positions.rows());
  parallel_ranges(
      positions.rows(), 256, std::pow(Scheme::width, dimension), [&](Index first, Index size) {
        std::vector<typename Scheme::Stencil> stencils;
        for (Index row = first; row < first + size; ++row) {
          stencils.clear();
          for (Index axis = 0; axis < dimension; ++axis) {
            stencils.emplace_back(positions(row, axis), grid.shape[axis]);
          }
          result[row] = apply_stencils<Scheme>(stencils.data(), strides.data(), grid.values.data());
        }
      });
  return result;
}

/// Drops `margin` nodes from each end of each axis, and puts a new node between each two others.
template <Interpolator Scheme>
GridValues double_resolution(GridValues grid, Index margin) {
  Index outer = 1;
  for (Index& nodes : grid.shape) {
    const Index doubled = 2 * (nodes - 2 * margin) - 1;
    const Index inner = grid.values.size() / (outer * nodes);
    // Away from the ends, one stencil serves every midpoint.
    const typename Scheme::Stencil midpoint(static_cast<double>(margin) + 0.5, nodes);
    Vector values(outer * doubled * inner);
    for (Index slab = 0; slab < outer; ++slab) {
      for (Index node = 0; node < doubled; ++node) {
        const double* from = grid.values.data() + (slab * nodes + node / 2) * inner;
        double* to = values.data() + (slab * doubled + node) * inner;
        for (Index i = 0; i < inner; ++i) {
          to[i] = node % 2 == 0 ? from[margin * inner + i]
                                : midpoint(from + midpoint.first() * inner + i, inner);
        }
      }
    }
    grid.values = std::move(values);
    nodes = doubled;
    outer *= doubled;
  }
  return grid;
}

}  // namespace detail
}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/numerics/grid.ipp>
#endif
