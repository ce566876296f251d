#pragma once

// What the layout of the rows hides from leave-one-out: levels that rows share, and gaps where the
// measure has mass but no row.

#include <bquad/core/types.hpp>
#include <vector>

namespace bquad::detail {

/// Whether an input takes each of its values in about two rows or more, on average. The one level
/// more is the baseline in a study of two inputs, one at a time.
inline bool are_tied(Index levels, Index rows) { return levels <= rows / 2 + 1; }

struct TiedAxis {
  Index axis = 0;
  /// The rows at each value.
  std::vector<std::vector<Index>> levels;
};

/// The rows at each distinct value of a column, by ascending value.
std::vector<std::vector<Index>> rows_by_level(const Vector& column);

/// The ranks within each column, with a mean of 0 and a variance of about 1. Ties share their mean.
Matrix standard_ranks(Matrix values);

/// `probes` follow the measure. An axis on which they too keep to the rows' levels has nothing
/// between those levels, and is left out.
std::vector<TiedAxis> tied_axes(const Matrix& x, const Matrix& probes);

struct Gaps {
  /// The share of the measure that is farther from every row than rows are from each other.
  double share = 0;
  /// The input along which it is farthest.
  Index axis = 0;
  /// The measure's mass in each row's Voronoi cell. Copies of a row all have the same.
  Vector cell_masses;
  Index distinct_rows = 0;
};

/// The distance between rows is that within which `percentile` of them have a neighbour.
Gaps find_gaps(const Matrix& x, const Matrix& probes, double percentile);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/diagnostics/design.ipp>
#endif
