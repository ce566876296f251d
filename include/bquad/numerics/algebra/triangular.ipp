#pragma once

#include <algorithm>
#include <array>
#include <bquad/core/columns.hpp>
#include <bquad/core/finite.hpp>
#include <bquad/core/hints.hpp>
#include <bquad/core/threads.hpp>
#include <bquad/numerics/algebra/triangular.hpp>
#include <bquad/numerics/functions/simd.hpp>
#include <cmath>

namespace bquad::detail {

/// Below this, a product's packing costs more than it saves.
inline constexpr Index smallest_block = 24;

/// About half, in whole tiles of a product.
inline Index first_half(Index size) { return ceil_div(size / 2, smallest_block) * smallest_block; }

inline bool factor_small(Block a) {
  for (Index j = 0; j < a.rows(); ++j) {
    if (!(a(j, j) > 0) || !is_finite(a(j, j))) {
      return false;
    }
    const double root = std::sqrt(a(j, j));
    for (Index i = j; i < a.rows(); ++i) {
      a(i, j) /= root;
    }
    for (Index k = j + 1; k < a.rows(); ++k) {
      add_multiple(&a(k, k), -a(k, j), &a(k, j), a.rows() - k);
    }
  }
  return true;
}

/// Substitution, on several packs of rows at once to keep the pipelines full.
inline void solve_small(const ConstBlock& lower, Block b) {
  using simd::Pack;
  constexpr Index packs = 4;
  std::array<std::array<Pack, packs>, smallest_block> solved;
  std::array<double, smallest_block> inverses{};
  for (Index j = 0; j < lower.rows(); ++j) {
    inverses[j] = 1 / lower(j, j);
  }
  for (Index row = 0; row < b.rows(); row += packs * simd::width) {
    const auto count = [&](Index p) {
      return std::max<Index>(b.rows() - row - p * simd::width, 0);
    };
    for (Index j = 0; j < lower.rows(); ++j) {
      double* const column = &b(row, j);
      std::array<Pack, packs> sums;
      BQUAD_UNROLL(4)
      for (Index p = 0; p < packs; ++p) {
        sums[p] = count(p) > 0 ? simd::load(column + p * simd::width, count(p)) : Pack(0.0);
      }
      for (Index k = 0; k < j; ++k) {
        const Pack factor(-lower(j, k));
        BQUAD_UNROLL(4)
        for (Index p = 0; p < packs; ++p) {
          sums[p] = simd::mul_add(factor, solved[k][p], sums[p]);
        }
      }
      BQUAD_UNROLL(4)
      for (Index p = 0; p < packs; ++p) {
        solved[j][p] = sums[p] * Pack(inverses[j]);
        if (count(p) > 0) {
          simd::store(solved[j][p], column + p * simd::width, count(p));
        }
      }
    }
  }
}

inline void solve_strip(const ConstBlock& lower, Block b) {
  if (lower.rows() <= smallest_block) {
    solve_small(lower, b);
    return;
  }
  const Index head = first_half(lower.rows());
  const Index tail = lower.rows() - head;
  solve_strip(lower.topLeftCorner(head, head), b.leftCols(head));
  add_packed_product(b.rightCols(tail), b.leftCols(head), As::is,
                     lower.bottomLeftCorner(tail, head), As::transposed, -1);
  solve_strip(lower.bottomRightCorner(tail, tail), b.rightCols(tail));
}

BQUAD_INLINE void solve_triangular_rows(const ConstBlock& lower, Block b) {
  // The rows are independent. Each strip packs the factor again, so there are only a few.
  constexpr Index tallest_strip = 16 * smallest_block;
  parallel_ranges(b.rows(), std::clamp(first_half(b.rows()), 4 * smallest_block, tallest_strip),
                  square(static_cast<double>(lower.rows())) / 2 / products_per_step,
                  [&](Index first, Index rows) { solve_strip(lower, b.middleRows(first, rows)); });
}

inline void substitute(const ConstBlock& lower, As lower_as, double* b) {
  const Index size = lower.rows();
  for (Index step = 0; step < size; ++step) {
    const Index k = lower_as == As::is ? step : size - 1 - step;
    const double* const below = column_of(lower, k) + k + 1;
    if (lower_as == As::is) {
      b[k] /= lower(k, k);
      add_multiple(b + k + 1, -b[k], below, size - k - 1);
    } else {
      b[k] = (b[k] - dot(below, b + k + 1, size - k - 1)) / lower(k, k);
    }
  }
}

BQUAD_INLINE void solve_triangular(const ConstBlock& lower, As lower_as, Block b) {
  // With fewer, a blocked solve would spend most of its time copying the triangle.
  constexpr Index fewest_blocked_columns = 8;
  if (b.cols() < fewest_blocked_columns ||
      (lower_as == As::transposed && b.rows() <= smallest_block)) {
    for (Index column = 0; column < b.cols() && b.rows() > 0; ++column) {
      substitute(lower, lower_as, column_of(b, column));
    }
  } else if (lower_as == As::is) {
    Matrix rows = transposed(b);
    solve_triangular_rows(lower, rows);
    for (Index column = 0; column < b.cols(); ++column) {
      for (Index row = 0; row < b.rows(); ++row) {
        b(row, column) = rows(column, row);
      }
    }
  } else {
    const Index head = first_half(b.rows());
    const Index tail = b.rows() - head;
    solve_triangular(lower.bottomRightCorner(tail, tail), lower_as,
                     b.block(head, 0, tail, b.cols()));
    add_packed_product(b.block(0, 0, head, b.cols()), lower.bottomLeftCorner(tail, head),
                       As::transposed, b.block(head, 0, tail, b.cols()), As::is, -1);
    solve_triangular(lower.topLeftCorner(head, head), lower_as, b.block(0, 0, head, b.cols()));
  }
}

BQUAD_INLINE bool factor_in_place(Block a) {
  if (a.rows() <= smallest_block) {
    return factor_small(a);
  }
  const Index head = first_half(a.rows());
  const Index tail = a.rows() - head;
  if (!factor_in_place(a.topLeftCorner(head, head))) {
    return false;
  }
  const Block below = a.bottomLeftCorner(tail, head);
  solve_triangular_rows(a.topLeftCorner(head, head), below);
  add_packed_product(a.bottomRightCorner(tail, tail), below, As::is, below, As::transposed, -1,
                     {.lower_result = true});
  return factor_in_place(a.bottomRightCorner(tail, tail));
}

/// Overwrites L with the upper triangular L'^-1, and zeros below it.
inline void invert_to_upper(Block a) {
  if (a.rows() <= smallest_block) {
    const Matrix lower = a;
    a.setZero();
    for (Index i = 0; i < a.rows(); ++i) {
      a(i, i) = 1;
    }
    solve_small(lower, a);
    return;
  }
  const Index head = first_half(a.rows());
  const Index tail = a.rows() - head;
  invert_to_upper(a.topLeftCorner(head, head));
  Block corner = a.topRightCorner(head, tail);
  corner.setZero();
  add_packed_product(corner, a.topLeftCorner(head, head), As::is, a.bottomLeftCorner(tail, head),
                     As::transposed, -1, {.upper_factor = true});
  solve_triangular_rows(a.bottomRightCorner(tail, tail), corner);
  Block(a.bottomLeftCorner(tail, head)).setZero();
  invert_to_upper(a.bottomRightCorner(tail, tail));
}

/// Overwrites the lower triangle of an upper triangular U, which is zero but for its diagonal, with
/// that of U U'.
inline void square_upper(Block u) {
  constexpr Index largest_copy = 4 * smallest_block;
  if (u.rows() <= largest_copy) {
    const Matrix copy = u;
    for (Index i = 0; i < u.rows(); ++i) {
      u(i, i) = 0;
    }
    add_packed_product(u, copy, As::is, copy, As::transposed, 1,
                       {.lower_result = true, .upper_factor = true});
    return;
  }
  const Index head = first_half(u.rows());
  const Index tail = u.rows() - head;
  const Block corner = u.topRightCorner(head, tail);
  square_upper(u.topLeftCorner(head, head));
  add_packed_product(u.topLeftCorner(head, head), corner, As::is, corner, As::transposed, 1,
                     {.lower_result = true});
  add_packed_product(u.bottomLeftCorner(tail, head), u.bottomRightCorner(tail, tail), As::is,
                     corner, As::transposed, 1, {.upper_factor = true});
  square_upper(u.bottomRightCorner(tail, tail));
}

BQUAD_INLINE void invert_factor_in_place(Block lower) {
  invert_to_upper(lower);
  square_upper(lower);
}

}  // namespace bquad::detail
