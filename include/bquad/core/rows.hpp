#pragma once

// Small operations on matrices that hold a point in each row.

#include <bquad/core/columns.hpp>
#include <bquad/core/function_ref.hpp>
#include <bquad/core/types.hpp>
#include <vector>

namespace bquad::detail {

/// 0, 1, ..., count - 1
std::vector<Index> every_row(Index count);

/// The places at which a condition holds.
std::vector<Index> rows_where(const Eigen::Array<bool, Eigen::Dynamic, 1>& holds);
std::vector<Index> rows_where(Index count, FunctionRef<bool(Index)> holds);

/// The places of the values, from the least to the greatest.
std::vector<Index> ascending_order(const Vector& values);

/// The value that would be at this place if they were sorted.
double value_of_rank(Vector values, Index rank);

Box bounding_box(const Points& x);

/// The mean of the rows.
Vector centroid_of(const Points& x);

/// For each index below `size`, its place in `rows`, or -1 if it is not there.
std::vector<Index> places_among(const std::vector<Index>& rows, Index size);

Matrix select_rows(const ConstBlock& matrix, const std::vector<Index>& rows);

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
