#pragma once

#include <bquad/core/rows.hpp>
#include <bquad/kernels/matrices/low_rank.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <vector>

namespace bquad::detail {

BQUAD_INLINE PivotedCholesky gram_factor(const AnyKernel& kernel, const Matrix& x,
                                         double resolution) {
  return {variances(kernel, x),
          [kernel, &x](const std::vector<Index>* rows, const std::vector<Index>& columns) {
            return rows != nullptr
                       ? cross_covariance(kernel, select_rows(x, *rows), select_rows(x, columns))
                       : cross_covariance(kernel, x, select_rows(x, columns));
          },
          resolution};
}

}  // namespace bquad::detail
