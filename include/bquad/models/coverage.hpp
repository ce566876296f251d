#pragma once

// Whether the data visit the measure.

#include <bquad/core/rows.hpp>
#include <bquad/core/warning.hpp>
#include <bquad/measures/point_sets.hpp>

namespace bquad::detail {

inline constexpr Index coverage_probes = 256;

/// For each row of `from`, the squared distance to the nearest row of `to`.
inline Vector nearest_distances(const Matrix& from, const Matrix& to) {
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

/// The share of an axis's probes outside the data's range, if chance cannot explain it: n random
/// levels leave out 2/n on average, and 10/n once in two thousand times.
inline double share_beyond(const Vector& probes, double lower, double upper, Index levels) {
  const double share =
      static_cast<double>((probes.array() < lower || probes.array() > upper).count()) /
      static_cast<double>(probes.size());
  return share > std::clamp(10 / static_cast<double>(levels), 0.1, 0.9) ? share : 0;
}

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

inline std::vector<Warning> unvisited_warnings(double share) {
  if (share == 0) {
    return {};
  }
  return {
      {"unvisited", text("At least ", std::lround(100 * share),
                         "% of the measure lies away from the data, so the result rests on "
                         "extrapolation. Check the measure and its units, or add points there.")}};
}

inline std::vector<Warning> coverage_warnings(const Points& x, const Matrix& probes) {
  constexpr Index most_rows = 4096;
  const Matrix rows =
      x.rows() > most_rows ? select_rows(x, random_subset(x.rows(), most_rows, 0)) : Matrix(x);
  return unvisited_warnings(
      std::max(share_beyond_range(rows, probes), share_in_holes(rows, probes)));
}

/// For data of which only the bounds are kept.
inline std::vector<Warning> range_warnings(const Box& bounds, Index rows, const Matrix& probes) {
  double worst = 0;
  for (Index axis = 0; axis < probes.cols(); ++axis) {
    worst = std::max(worst,
                     share_beyond(probes.col(axis), bounds.lower[axis], bounds.upper[axis], rows));
  }
  return unvisited_warnings(worst);
}

/// The scale of each axis: the data's, or the measure's where the data do not vary.
inline Vector axis_spreads(const Points& x, const Matrix& probes) {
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
