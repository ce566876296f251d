#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/rows.hpp>
#include <cmath>
#include <numeric>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE std::vector<Index> every_row(Index count) {
  std::vector<Index> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

BQUAD_INLINE std::vector<Index> rows_where(Index count, FunctionRef<bool(Index)> holds) {
  std::vector<Index> rows;
  for (Index row = 0; row < count; ++row) {
    if (holds(row)) {
      rows.push_back(row);
    }
  }
  return rows;
}

BQUAD_INLINE std::vector<Index> ascending_order(const Vector& values) {
  if (std::is_sorted(values.data(), values.data() + values.size())) {
    return every_row(values.size());
  }
  std::vector<std::pair<double, Index>> pairs(values.size());
  for (Index i = 0; i < values.size(); ++i) {
    pairs[i] = {values[i], i};
  }
  std::sort(pairs.begin(), pairs.end());
  std::vector<Index> order(pairs.size());
  std::transform(pairs.begin(), pairs.end(), order.begin(),
                 [](const auto& pair) { return pair.second; });
  return order;
}

BQUAD_INLINE Index place_of_greatest(const Vector& values) {
  return std::max_element(values.data(), values.data() + values.size()) - values.data();
}

BQUAD_INLINE double value_of_rank(Vector values, Index rank) {
  std::nth_element(values.data(), values.data() + rank, values.data() + values.size());
  return values[rank];
}

BQUAD_INLINE Box bounding_box(const Points& x) {
  Box box{Vector(x.cols()), Vector(x.cols())};
  for (Index axis = 0; axis < x.cols(); ++axis) {
    const auto column = Vector::Map(column_of(x, axis), x.rows());
    box.lower[axis] = column.minCoeff();
    box.upper[axis] = column.maxCoeff();
  }
  return box;
}

BQUAD_INLINE Vector centroid_of(const Points& x) {
  return tabulate(x.cols(), [&](Index axis) { return copy_of_column(x, axis).mean(); });
}

BQUAD_INLINE std::vector<Index> places_among(const std::vector<Index>& rows, Index size) {
  std::vector<Index> places(size, -1);
  for (Index place = 0; place < std::ssize(rows); ++place) {
    places[rows[place]] = place;
  }
  return places;
}

BQUAD_INLINE Matrix select_rows(const ConstBlock& matrix, const std::vector<Index>& rows) {
  Matrix selected(std::ssize(rows), matrix.cols());
  for (Index column = 0; column < matrix.cols(); ++column) {
    for (Index i = 0; i < selected.rows(); ++i) {
      selected(i, column) = matrix(rows[i], column);
    }
  }
  return selected;
}

BQUAD_INLINE Matrix select_columns(const ConstBlock& matrix, const std::vector<Index>& columns) {
  return tabulate(matrix.rows(), std::ssize(columns),
                  [&](Index row, Index place) { return matrix(row, columns[place]); });
}

BQUAD_INLINE void set_columns(Matrix& matrix, const std::vector<Index>& columns,
                              const ConstBlock& values) {
  for (Index place = 0; place < values.cols(); ++place) {
    set_column(matrix, columns[place], copy_of_column(values, place));
  }
}

BQUAD_INLINE Matrix stack_rows(const ConstBlock& top, const ConstBlock& bottom) {
  return tabulate(top.rows() + bottom.rows(), top.rows() > 0 ? top.cols() : bottom.cols(),
                  [&](Index row, Index column) {
                    return row < top.rows() ? top(row, column) : bottom(row - top.rows(), column);
                  });
}

BQUAD_INLINE Matrix centred(const Points& x, const Vector& origin) {
  return tabulate(x.rows(), x.cols(),
                  [&](Index row, Index axis) { return x(row, axis) - origin[axis]; });
}

BQUAD_INLINE Vector column_spreads(const Points& x) {
  Vector spreads(x.cols());
  for (Index axis = 0; axis < x.cols(); ++axis) {
    Vector column = tabulate(x.rows(), [&](Index row) { return x(row, axis) - x(0, axis); });
    const double largest = largest_magnitude(column);
    column /= largest > 0 ? largest : 1;
    const double mean = column.mean();
    transform_entries(column, [&](double value) { return square(value - mean); });
    spreads[axis] = largest * std::sqrt(column.mean());
  }
  return spreads;
}

BQUAD_INLINE Vector squared_distances(const Matrix& rows, const Vector& point) {
  Vector distances = Vector::Zero(rows.rows());
  for (Index axis = 0; axis < rows.cols(); ++axis) {
    distances.array() += (rows.col(axis).array() - point[axis]).square();
  }
  return distances;
}

BQUAD_INLINE Vector nearest_distances(const Matrix& from, const Matrix& to) {
  Vector nearest = Vector::Constant(from.rows(), infinity);
  for (Index row = 0; row < from.rows() && to.rows() > 0; ++row) {
    nearest[row] = squared_distances(to, copy_of_row(from, row)).minCoeff();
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
