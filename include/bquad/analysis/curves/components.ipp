#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/curves/components.hpp>
#include <bquad/core/random.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/algebra/eigensystem.hpp>
#include <cmath>

namespace bquad::detail {

/// By Gram and Schmidt, twice. It drops each column of which no more than `least` is left.
inline Matrix orthonormal_columns(Matrix columns, double least) {
  Index kept = 0;
  for (Index place = 0; place < columns.cols(); ++place) {
    Vector column = copy_of_column(columns, place);
    for (Index step = 0; step < 2 * kept; ++step) {
      const double* const other = column_of(columns, step % kept);
      add_multiple(column.data(), -dot(other, column.data(), column.size()), other, column.size());
    }
    if (const double length = column.norm(); length > least) {
      set_column(columns, kept++, column / length);
    }
  }
  return columns.leftCols(kept);
}

BQUAD_INLINE PrincipalComponents principal_components(const Matrix& values, Index most) {
  const double least = tuning::least_component * std::sqrt(values.rows());
  const Matrix start = random_for(0, Stream::starts)
                           .normals(values.rows(), std::min({most, values.rows(), values.cols()}));
  const Matrix first = orthonormal_columns(transpose_times(values, start), least);
  const Matrix basis = orthonormal_columns(
      transpose_times(values, orthonormal_columns(times(values, first), least)), least);
  if (basis.cols() == 0) {
    return {Matrix(values.rows(), 0), Matrix(values.cols(), 0)};
  }
  const Matrix projected = times(values, basis);
  const Matrix ascending = symmetric_eigensystem(transpose_times(projected, projected)).vectors;
  const Matrix rotation = tabulate(basis.cols(), basis.cols(), [&](Index row, Index column) {
    return ascending(row, basis.cols() - 1 - column);
  });
  return {times(projected, rotation), times(basis, rotation)};
}

}  // namespace bquad::detail
