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
    const double share =
        share_beyond(probes.col(axis), x.col(axis).minCoeff(), x.col(axis).maxCoeff(),
                     std::ssize(rows_by_level(x.col(axis))));
    worst = share > worst.share ? Unvisited{share, axis} : worst;
  }
  return worst;
}

/// The share of the probes much further from the data than from a well-spread set, if it is large.
inline double share_in_holes(const Matrix& x, const Matrix& probes) {
  const Vector spreads = column_spreads(probes);
  const Vector units = (spreads.array() > 0).select(spreads.cwiseInverse(), 0);
  const auto scaled = [&](const Matrix& points) {
    return Matrix((points.rowwise() - probes.row(0)) * units.asDiagonal());
  };
  const Index spread_out = std::clamp(x.rows() / 4, Index{1}, probes.rows() / 4);
  const Matrix tested = scaled(probes.bottomRows(probes.rows() - spread_out));
  Vector expected = nearest_distances(tested, scaled(probes.topRows(spread_out)));
  const Index rank = expected.size() * 9 / 10;
  std::nth_element(expected.data(), expected.data() + rank, expected.data() + expected.size());
  const auto remote = (nearest_distances(tested, scaled(x)).array() > 1.5 * expected[rank]).count();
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
