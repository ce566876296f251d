#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/kernels/matrices/stacked_points.hpp>

namespace bquad::detail {

BQUAD_INLINE Matrix as_values(const Points& x) {
  return tabulate(x.rows(), x.cols() + stacked_columns, [&](Index row, Index column) {
    return column < x.cols() ? x(row, column) : (column == x.cols() ? -1.0 : 0.0);
  });
}

}  // namespace bquad::detail
