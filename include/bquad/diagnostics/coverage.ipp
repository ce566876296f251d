#pragma once

#include <algorithm>
#include <bquad/core/random.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/diagnostics/coverage.hpp>
#include <bquad/diagnostics/design.hpp>
#include <bquad/models/warnings.hpp>

namespace bquad::detail {

inline Unvisited beyond_range(const Matrix& x, const Matrix& probes) {
  Unvisited worst;
  for (Index axis = 0; axis < x.cols(); ++axis) {
    const Vector column = copy_of_column(x, axis);
    const double share = share_beyond(copy_of_column(probes, axis), column.minCoeff(),
                                      column.maxCoeff(), std::ssize(rows_by_level(column)));
    worst = share > worst.share ? Unvisited{share, axis} : worst;
  }
  return worst;
}

/// The share of the probes much further from the data than from a well-spread set, if it is large.
inline double share_in_holes(const Matrix& x, const Matrix& probes) {
  Vector units = column_spreads(probes);
  transform_entries(units, [](double spread) { return spread > 0 ? 1 / spread : 0; });
  const auto scaled = [&](const Points& points) {
    return scaled_columns(centred(points, copy_of_row(probes, 0)), units);
  };
  const Index spread_out = std::clamp(x.rows() / 4, Index{1}, probes.rows() / 4);
  const Points all = probes;
  const Matrix tested = scaled(all.middleRows(spread_out, probes.rows() - spread_out));
  const double expected = value_of_rank(
      nearest_distances(tested, scaled(all.middleRows(0, spread_out))), tested.rows() * 9 / 10);
  const Vector found = nearest_distances(tested, scaled(x));
  const Index remote =
      count_where(found.size(), [&](Index i) { return found[i] > 1.5 * expected; });
  const double share = static_cast<double>(remote) / static_cast<double>(tested.rows());
  return share > 0.15 ? share : 0;
}

BQUAD_INLINE std::vector<Warning> coverage_warnings(const Points& x, const Matrix& probes,
                                                    const std::vector<std::string>& input_names) {
  constexpr Index most_rows = 4096;
  const Matrix rows =
      x.rows() > most_rows ? select_rows(x, random_subset(x.rows(), most_rows, 0)) : Matrix(x);
  Unvisited worst = beyond_range(rows, probes);
  if (const double share = share_in_holes(rows, probes); share > worst.share) {
    constexpr double median = 0.5;
    worst = {share, find_gaps(rows, probes, median).axis};
  }
  return unvisited_warnings(worst, input_names);
}

}  // namespace bquad::detail
