#pragma once

#include <bquad/core/rows.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE Matrix select_rows(const ConstBlock& matrix, const std::vector<Index>& rows) {
  Matrix selected(std::ssize(rows), matrix.cols());
  for (Index column = 0; column < matrix.cols(); ++column) {
    for (Index i = 0; i < selected.rows(); ++i) {
      selected(i, column) = matrix(rows[i], column);
    }
  }
  return selected;
}

BQUAD_INLINE Matrix stack_rows(const ConstBlock& top, const ConstBlock& bottom) {
  Matrix stacked(top.rows() + bottom.rows(), top.rows() > 0 ? top.cols() : bottom.cols());
  if (top.rows() > 0) {
    stacked.topRows(top.rows()) = top;
  }
  if (bottom.rows() > 0) {
    stacked.bottomRows(bottom.rows()) = bottom;
  }
  return stacked;
}

BQUAD_INLINE Matrix centred(const Points& x, const Vector& origin) {
  return x.rowwise() - origin.transpose();
}

BQUAD_INLINE Vector column_spreads(const Points& x) {
  Vector spreads(x.cols());
  for (Index axis = 0; axis < x.cols(); ++axis) {
    Vector column = x.col(axis).array() - x(0, axis);
    const double largest = column.lpNorm<Eigen::Infinity>();
    column /= largest > 0 ? largest : 1;
    spreads[axis] = largest * std::sqrt((column.array() - column.mean()).square().mean());
  }
  return spreads;
}

BQUAD_INLINE Vector nearest_distances(const Matrix& from, const Matrix& to) {
  Vector nearest(from.rows());
  Vector distances(to.rows());
  for (Index row = 0; row < from.rows(); ++row) {
    distances.setZero();
    for (Index axis = 0; axis < from.cols(); ++axis) {
      distances.array() += (to.col(axis).array() - from(row, axis)).square();
    }
    nearest[row] = distances.minCoeff();
  }
  return nearest;
}

BQUAD_INLINE Vector axis_spreads(const Points& x, const Matrix& probes) {
  Vector spreads = column_spreads(x);
  const Vector fallback = column_spreads(probes);
  for (Index axis = 0; axis < spreads.size(); ++axis) {
    if (spreads[axis] <= 1e-9 * fallback[axis]) {
      spreads[axis] = fallback[axis] > 0 ? fallback[axis] : 1;
    }
  }
  return spreads;
}

}  // namespace bquad::detail
