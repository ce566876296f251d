#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/diagnostics/design.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE std::vector<std::vector<Index>> rows_by_level(const Vector& column) {
  std::vector<Index> order = every_row(column.size());
  std::stable_sort(order.begin(), order.end(),
                   [&](Index a, Index b) { return column[a] < column[b]; });
  std::vector<std::vector<Index>> levels;
  for (const Index row : order) {
    if (levels.empty() || column[row] != column[levels.back().front()]) {
      levels.emplace_back();
    }
    levels.back().push_back(row);
  }
  return levels;
}

BQUAD_INLINE Matrix standard_ranks(Matrix values) {
  const auto count = static_cast<double>(values.rows());
  for (Index column = 0; column < values.cols(); ++column) {
    double below = 0;
    for (const std::vector<Index>& level : rows_by_level(values.col(column))) {
      const auto ties = static_cast<double>(level.size());
      for (const Index row : level) {
        values(row, column) = std::sqrt(12.0) * ((below + ties / 2) / count - 0.5);
      }
      below += ties;
    }
  }
  return values;
}

BQUAD_INLINE std::vector<TiedAxis> tied_axes(const Matrix& x, const Matrix& probes) {
  std::vector<TiedAxis> tied;
  for (Index axis = 0; axis < x.cols(); ++axis) {
    std::vector<std::vector<Index>> levels = rows_by_level(x.col(axis));
    if (are_tied(std::ssize(levels), x.rows()) &&
        !nearest_distances(probes.col(axis), x.col(axis)).isZero(0)) {
      tied.push_back({axis, std::move(levels)});
    }
  }
  return tied;
}

BQUAD_INLINE Gaps find_gaps(const Matrix& x, const Matrix& probes, double percentile) {
  const Vector origin = probes.row(0).transpose();
  const Vector units = axis_spreads(probes, x).cwiseInverse();
  const Matrix rows = centred(x, origin) * units.asDiagonal();
  const Matrix points = centred(probes, origin) * units.asDiagonal();

  std::vector<double> spacings;
  std::vector<Index> first_copies(rows.rows());
  for (Index row = 0; row < rows.rows(); ++row) {
    const Vector distances = squared_distances(rows, rows.row(row).transpose());
    first_copies[row] = std::find(distances.begin(), distances.end(), 0.0) - distances.begin();
    if (first_copies[row] == row) {
      spacings.push_back((distances.array() > 0).select(distances, infinity).minCoeff());
    }
  }
  const auto spacing =
      spacings.begin() + static_cast<Index>(percentile * static_cast<double>(spacings.size()));
  std::nth_element(spacings.begin(), spacing, spacings.end());

  const double mass = 1 / static_cast<double>(points.rows());
  Gaps gaps{.cell_masses = Vector::Zero(rows.rows()),
            .distinct_rows = static_cast<Index>(spacings.size())};
  Vector reaches = Vector::Zero(rows.cols());
  for (Index probe = 0; probe < points.rows(); ++probe) {
    const Vector distances = squared_distances(rows, points.row(probe).transpose());
    const Index nearest = std::min_element(distances.begin(), distances.end()) - distances.begin();
    gaps.cell_masses[nearest] += mass;
    if (distances[nearest] > *spacing) {
      gaps.share += mass;
      reaches += (points.row(probe) - rows.row(nearest)).cwiseAbs2().transpose();
    }
  }
  reaches.maxCoeff(&gaps.axis);
  gaps.cell_masses = select_rows(gaps.cell_masses, first_copies);
  return gaps;
}

}  // namespace bquad::detail
