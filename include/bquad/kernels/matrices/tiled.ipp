#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/threads.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/numerics/algebra/dense.hpp>

namespace bquad::detail {

BQUAD_INLINE double pair_work(const Points& b) { return static_cast<double>(b.size()); }

BQUAD_INLINE Matrix cross_covariance(const AnyKernel& kernel, const Points& a, const Points& b) {
  Matrix matrix(a.rows(), b.rows());
  const Index rows =
      tile_size * (b.rows() < 16 ? 64 : std::clamp<Index>(a.rows() / (2 * tile_size), 1, 4));
  parallel_ranges(a.rows(), rows, pair_work(b), [&](Index row, Index height) {
    for_each_range(0, b.rows(), tile_size, [&](Index column, Index width) {
      kernel.tile(a.middleRows(row, height), b.middleRows(column, width),
                  matrix.block(row, column, height, width));
    });
  });
  return matrix;
}

BQUAD_INLINE Matrix lower_gram(const AnyKernel& kernel, const Points& x) {
  const Index n = x.rows();
  Matrix gram(n, n);
  parallel_ranges(n, tile_size / 2, pair_work(x) / 2, [&](Index column, Index width) {
    kernel.tile(x.middleRows(column, n - column), x.middleRows(column, width),
                gram.block(column, column, n - column, width));
  });
  return gram;
}

BQUAD_INLINE Vector variances(const AnyKernel& kernel, const Points& x) {
  if (kernel.stationary()) {
    return Vector::Constant(x.rows(), kernel.variance());
  }
  Vector diagonal(x.rows());
  for (Index row = 0; row < x.rows(); ++row) {
    diagonal[row] = kernel.variance_at(copy_of_row(x, row));
  }
  return diagonal;
}

/// Adds K(a, b) v to `out`, on the calling thread.
inline void add_kernel_product(const AnyKernel& kernel, const Points& a, const Points& b,
                               const ConstBlock& v, Block out) {
  if (v.cols() == 1 && kernel.add_times(a, b, v.data(), out.data())) {
    return;
  }
  const Index columns = v.cols() > 1 || a.rows() < tile_size ? 4 * tile_size : tile_size;
  Matrix tile(a.rows(), columns);
  for_each_range(0, b.rows(), columns, [&](Index column, Index width) {
    const Block values = tile.block(0, 0, a.rows(), width);
    kernel.tile(a, b.middleRows(column, width), values);
    add_product(out, values, As::is, v.middleRows(column, width), As::is);
  });
}

BQUAD_INLINE Matrix kernel_times(const AnyKernel& kernel, const Points& a, const Points& b,
                                 const ConstBlock& v) {
  Matrix result = Matrix::Zero(a.rows(), v.cols());
  parallel_ranges(a.rows(), v.cols() > 1 ? 4 * tile_size : tile_size, pair_work(b),
                  [&](Index row, Index height) {
                    add_kernel_product(kernel, a.middleRows(row, height), b, v,
                                       result.middleRows(row, height));
                  });
  return result;
}

BQUAD_INLINE double kernel_quadratic_form(const AnyKernel& kernel, const Points& x,
                                          const Vector& w) {
  const ConstBlock weights = w;
  Matrix sums = Matrix::Zero(x.rows(), 1);
  parallel_ranges(x.rows(), tile_size, pair_work(x) / 2, [&](Index row, Index height) {
    const Points rows = x.middleRows(row, height);
    Block part = sums.middleRows(row, height);
    add_kernel_product(kernel, rows, x.middleRows(0, row), weights.middleRows(0, row), part);
    add_multiple(part.data(), 1, part.data(), height);  // each of those pairs has a mirror image
    add_kernel_product(kernel, rows, rows, weights.middleRows(row, height), part);
  });
  return dot(w.data(), sums.data(), w.size());
}

BQUAD_INLINE Vector gram_gradient(const AnyKernel& kernel, const Points& x, Matrix& weights) {
  const Index n = x.rows();
  constexpr Index block = tile_size / 2;
  Matrix parts(std::ssize(kernel.parameters()), ceil_div(n, block));
  parallel_ranges(n, block, pair_work(x) / 2, [&](Index column, Index width) {
    Block panel = weights.block(column, column, n - column, width);
    for (Index j = 0; j < width; ++j) {  // each pair once; the doubling follows
      std::fill_n(column_of(panel, j), j, 0.0);
      panel(j, j) /= 2;
    }
    set_column(parts, column / block,
               kernel.weighted_gradient(x.middleRows(column, n - column),
                                        x.middleRows(column, width), panel));
  });
  return 2 * row_sums(parts);
}

/// The gradient of sum(W * K(a, b)) in the kernel's parameters.
inline Vector cross_gradient(const AnyKernel& kernel, const Points& a, const Points& b,
                             const ConstBlock& weights) {
  constexpr Index block = 4 * tile_size;
  Matrix parts(std::ssize(kernel.parameters()), ceil_div(a.rows(), block));
  parallel_ranges(a.rows(), block, pair_work(b), [&](Index row, Index height) {
    set_column(
        parts, row / block,
        kernel.weighted_gradient(a.middleRows(row, height), b, weights.middleRows(row, height)));
  });
  return row_sums(parts);
}

}  // namespace bquad::detail
