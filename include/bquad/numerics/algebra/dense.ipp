#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/threads.hpp>
#include <bquad/numerics/algebra/dense.hpp>

namespace bquad::detail {

BQUAD_INLINE void add_product(Block c, const ConstBlock& a, As a_as, const ConstBlock& b, As b_as,
                              double scale) {
  if (a.size() == 0) {  // Eigen would offset its null pointer
    return;
  }
  if (c.cols() != 1 || b_as == As::transposed) {
    add_packed_product(c, a, a_as, b, b_as, scale);
  } else if (a_as == As::is) {  // a general product would first copy all of a
    Vector::Map(c.data(), c.rows()).noalias() += scale * a * Vector::Map(b.data(), b.rows());
  } else {
    for (Index i = 0; i < c.rows(); ++i) {
      c(i, 0) += scale * dot(column_of(a, i), b.data(), b.rows());
    }
  }
}

BQUAD_INLINE void add_outer_product(Block c, const ConstBlock& a, As a_as, double scale) {
  add_packed_product(c, a, a_as, a, a_as == As::is ? As::transposed : As::is, scale,
                     {.lower_result = true});
}

BQUAD_INLINE Matrix product(const ConstBlock& a, As a_as, const ConstBlock& b, As b_as) {
  Matrix c =
      Matrix::Zero(a_as == As::is ? a.rows() : a.cols(), b_as == As::is ? b.cols() : b.rows());
  add_product(c, a, a_as, b, b_as);
  return c;
}

BQUAD_INLINE Matrix times(const ConstBlock& a, const ConstBlock& b) {
  return product(a, As::is, b, As::is);
}

BQUAD_INLINE Matrix transpose_times(const ConstBlock& a, const ConstBlock& b) {
  return product(a, As::transposed, b, As::is);
}

BQUAD_INLINE Matrix repeatable_product(const ConstBlock& a, As a_as, const ConstBlock& b) {
  Matrix c = Matrix::Zero(a_as == As::is ? a.rows() : a.cols(), b.cols());
  if (a.size() == 0 || b.size() == 0) {  // Eigen would offset its null pointer
    return c;
  }
  // A small result is still cut in about four, into whole tiles of a product.
  const Index block = std::min<Index>(24 * ceil_div(c.rows(), 96), a_as == As::is ? 512 : 128);
  parallel_ranges(c.rows(), block, static_cast<double>(b.size()), [&](Index first, Index size) {
    if (a_as == As::is) {
      add_product(c.middleRows(first, size), a.middleRows(first, size), a_as, b, As::is);
    } else {
      add_product(c.middleRows(first, size), a.middleCols(first, size), a_as, b, As::is);
    }
  });
  return c;
}

BQUAD_INLINE void mirror_lower(Block a) {
  for (Index column = 1; column < a.cols(); ++column) {
    for (Index row = 0; row < column; ++row) {
      a(row, column) = a(column, row);
    }
  }
}

}  // namespace bquad::detail
