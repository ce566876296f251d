#pragma once

#include <algorithm>
#include <bquad/core/random.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/diagnostics/coverage.hpp>
#include <bquad/models/warnings.hpp>

namespace bquad::detail {

inline double share_beyond_range(const Matrix& x, const Matrix& probes) {
  double worst = 0;
  for (Index axis = 0; axis < x.cols(); ++axis) {
    std::vector<double> levels(x.col(axis).begin(), x.col(axis).end());
    std::sort(levels.begin(), levels.end());
    levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
    worst = std::max(
        worst, share_beyond(probes.col(axis), levels.front(), levels.back(), std::ssize(levels)));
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
  const auto far = (nearest_distances(tested, scaled(x)).array() > 1.5 * expected[rank]).count();
  const double share = static_cast<double>(far) / static_cast<double>(tested.rows());
  return share > 0.15 ? share : 0;
}

BQUAD_INLINE std::vector<Warning> coverage_warnings(const Points& x, const Matrix& probes) {
  constexpr Index most_rows = 4096;
  const Matrix rows =
      x.rows() > most_rows ? select_rows(x, random_subset(x.rows(), most_rows, 0)) : Matrix(x);
  return unvisited_warnings(
      std::max(share_beyond_range(rows, probes), share_in_holes(rows, probes)));
}

}  // namespace bquad::detail
