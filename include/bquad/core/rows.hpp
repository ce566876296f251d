#pragma once

// Small operations on matrices that hold a point in each row.

#include <bquad/core/types.hpp>
#include <vector>

namespace bquad::detail {

Matrix select_rows(const ConstBlock& matrix, const std::vector<Index>& rows);

Matrix stack_rows(const ConstBlock& top, const ConstBlock& bottom);

Matrix centred(const Points& x, const Vector& origin);

/// The sd of each column, computed so that neither an offset nor an extreme scale harms it.
Vector column_spreads(const Points& x);

/// For each row of `from`, the squared distance to the nearest row of `to`.
Vector nearest_distances(const Matrix& from, const Matrix& to);

/// The scale of each axis: the data's, or the measure's where the data do not vary.
Vector axis_spreads(const Points& x, const Matrix& probes);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/core/rows.ipp>
#endif
