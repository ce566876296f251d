#pragma once

#include <algorithm>
#include <bquad/core/numbers.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/diagnostics/design.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE std::vector<std::vector<Index>> rows_by_level(const Vector& column) {
  std::vector<std::vector<Index>> levels;
  for (const Index row : ascending_order(column)) {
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
    for (const std::vector<Index>& level : rows_by_level(copy_of_column(values, column))) {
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
    const Vector column = copy_of_column(x, axis);
    std::vector<std::vector<Index>> levels = rows_by_level(column);
    if (are_tied(std::ssize(levels), x.rows()) &&
        largest_magnitude(nearest_distances(copy_of_column(probes, axis), column)) > 0) {
      tied.push_back({axis, std::move(levels)});
    }
  }
  return tied;
}

BQUAD_INLINE Gaps find_gaps(const Matrix& x, const Matrix& probes, double percentile) {
  const Vector origin = copy_of_row(probes, 0);
  const Vector units = reciprocals_of(axis_spreads(probes, x));
  const Matrix rows = scaled_columns(centred(x, origin), units);
  const Matrix points = scaled_columns(centred(probes, origin), units);

  std::vector<double> spacings;
  std::vector<Index> first_copies(rows.rows());
  for (Index row = 0; row < rows.rows(); ++row) {
    Vector distances = squared_distances(rows, copy_of_row(rows, row));
    double* const first = distances.data();
    first_copies[row] = std::find(first, first + distances.size(), 0.0) - first;
    if (first_copies[row] == row) {
      std::replace(first + row, first + distances.size(), 0.0, infinity);
      spacings.push_back(distances.minCoeff());
    }
  }
  Gaps gaps{.cell_masses = Vector::Zero(rows.rows()),
            .distinct_rows = static_cast<Index>(spacings.size())};
  const double spacing =
      value_of_rank(Numbers(spacings).values(),
                    static_cast<Index>(percentile * static_cast<double>(spacings.size())));

  const double mass = 1 / static_cast<double>(points.rows());
  const auto place_of_least = [](const Vector& values) -> Index {
    return std::min_element(values.data(), values.data() + values.size()) - values.data();
  };
  Vector negated_reaches = Vector::Zero(rows.cols());
  for (Index probe = 0; probe < points.rows(); ++probe) {
    const Vector distances = squared_distances(rows, copy_of_row(points, probe));
    const Index nearest = place_of_least(distances);
    gaps.cell_masses[nearest] += mass;
    if (distances[nearest] > spacing) {
      gaps.share += mass;
      for (Index axis = 0; axis < rows.cols(); ++axis) {
        negated_reaches[axis] -= square(points(probe, axis) - rows(nearest, axis));
      }
    }
  }
  gaps.axis = place_of_least(negated_reaches);
  gaps.cell_masses = select_rows(gaps.cell_masses, first_copies);
  return gaps;
}

}  // namespace bquad::detail
