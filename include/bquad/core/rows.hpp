#pragma once

// Small operations on matrices that hold a point in each row.

#include <bquad/core/columns.hpp>
#include <bquad/core/function_ref.hpp>
#include <bquad/core/types.hpp>
#include <utility>
#include <vector>

namespace bquad::detail {

/// 0, 1, ..., count - 1
std::vector<Index> every_row(Index count);

/// The places at which a condition holds.
std::vector<Index> rows_where(Index count, FunctionRef<bool(Index)> holds);

/// The places of the values, from the least to the greatest.
std::vector<Index> ascending_order(const Vector& values);

/// Orders the items by a number, and keeps the order of ties. Each sort with a comparison of its
/// own would be compiled afresh.
template <class Item, class Key>
void sort_by(std::vector<Item>& items, Key key) {
  const Vector keys =
      tabulate(std::ssize(items), [&](Index i) { return static_cast<double>(key(items[i])); });
  std::vector<Item> sorted;
  for (const Index place : ascending_order(keys)) {
    sorted.push_back(std::move(items[place]));
  }
  items = std::move(sorted);
}

/// The first place of the greatest value.
Index place_of_greatest(const Vector& values);

/// The value that would be at this place if they were sorted.
double value_of_rank(Vector values, Index rank);

Box bounding_box(const Points& x);

/// The mean of the rows.
Vector centroid_of(const Points& x);

/// For each index below `size`, its place in `rows`, or -1 if it is not there.
std::vector<Index> places_among(const std::vector<Index>& rows, Index size);

Matrix select_rows(const ConstBlock& matrix, const std::vector<Index>& rows);

Matrix select_columns(const ConstBlock& matrix, const std::vector<Index>& columns);
void set_columns(Matrix& matrix, const std::vector<Index>& columns, const ConstBlock& values);

Matrix stack_rows(const ConstBlock& top, const ConstBlock& bottom);

Matrix centred(const Points& x, const Vector& origin);

/// The sd of each column, computed so that neither an offset nor an extreme scale harms it.
Vector column_spreads(const Points& x);

/// From each row to the point.
Vector squared_distances(const Matrix& rows, const Vector& point);

/// For each row of `from`, the squared distance to the nearest row of `to`, or infinity.
Vector nearest_distances(const Matrix& from, const Matrix& to);

/// The scale of each axis: the data's, or the measure's where the data do not vary.
Vector axis_spreads(const Points& x, const Matrix& probes);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/core/rows.ipp>
#endif
