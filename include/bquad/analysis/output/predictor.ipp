#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/functions/member_mixture.hpp>
#include <bquad/analysis/output/predictor.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/numerics/empirical.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE Predictor::Predictor(const FittedFunction& function)
    : function_(function),
      box_(bounding_box(function.table().data.x)),
      value_range_{function.table().y.minCoeff(), function.table().y.maxCoeff()} {
  const Table& table = function.table();
  const std::vector<Index> places = held_out_places(table.data, function.settings());
  // Standardising rounds the values, and would hide that they are whole.
  Vector values(table.data.size());
  for (Index row = 0; row < table.y.size(); ++row) {
    values[table.places[row]] = table.y[row];
  }
  const Prediction mixed = function.held_out(places);
  rows_ = HeldOutRows{places, select_rows(values, places), mixed.mean, mixed.sd}.sorted();
  double squares = 0;
  for (Index row = 0; row < rows_.size(); ++row) {
    squares += square(rows_.error(row) / table.data.scale);
  }
  relative_error_ = std::sqrt(squares / static_cast<double>(rows_.size()));
}

// With noise of variance s and a held-out variance h, a fit leaves s / h of a row's held-out error.
BQUAD_INLINE double Predictor::noise_share() const {
  const Observations& data = function_.table().data;
  const Index stride = ceil_div(rows_.size(), tuning::most_rows_probed);
  std::vector<Index> places;
  for (Index row = 0; row < rows_.size(); row += stride) {
    places.push_back(rows_.places[row]);
  }
  const Vector fitted = mean_at(select_rows(data.x, places));
  double left = 0;
  double squares = 0;
  for (Index i = 0; i < fitted.size(); ++i) {
    const double error = rows_.error(i * stride) / data.scale;
    left += error * ((rows_.values[i * stride] - fitted[i]) / data.scale);
    squares += square(error);
  }
  return squares > 0 ? std::clamp(left / squares, 0.0, 1.0) : 0;
}

/// The distance from a point of the measure to the nearest row, over that from one row to the next.
inline double nearness_of_new_points(const Matrix& x, const Matrix& probes) {
  const Vector spreads = axis_spreads(x, probes);
  const auto mean_distance = [&](const Matrix& from, bool are_rows) {
    const Index stride = ceil_div(from.rows(), coverage_probes);
    double total = 0;
    for (Index point = 0; point < from.rows(); point += stride) {
      double least = infinity;
      for (Index row = 0; row < x.rows(); ++row) {
        double squares = 0;
        for (Index axis = 0; axis < x.cols(); ++axis) {
          squares += square((x(row, axis) - from(point, axis)) / spreads[axis]);
        }
        least = are_rows && row == point ? least : std::min(least, squares);
      }
      total += std::sqrt(least);
    }
    return total / static_cast<double>(ceil_div(from.rows(), stride));
  };
  const double to_rows = mean_distance(probes, false);
  const double between_rows = mean_distance(x, true);
  return to_rows < between_rows ? to_rows / between_rows : 1;
}

// The variance of a rough function's error, though not of noise, grows with the distance to a row.
// A prediction takes in the rest of its error, with a jitter that keeps it uncorrelated with what
// is left. Without that, the slope of values on predictions would undo the change.
BQUAD_INLINE HeldOutRows Predictor::rows_as_new_points() const {
  const double nearness = nearness_of_new_points(
      select_rows(function_.table().data.x, rows_.places), function_.scenario().probes());
  if (nearness >= tuning::even_nearness) {
    return rows_;
  }
  const double left = std::lerp(nearness / tuning::even_nearness, 1.0, noise_share());
  const double jitter = std::sqrt(left * (1 - left));
  HeldOutRows nearer = rows_;
  for (Index row = 0; row < rows_.size(); ++row) {
    nearer.predictions[row] += (1 - left + (row % 2 == 0 ? jitter : -jitter)) * rows_.error(row);
  }
  return nearer.sorted();
}

BQUAD_INLINE Vector Predictor::distances_beyond(const Points& x) const {
  Vector distances = Vector::Zero(x.rows());
  for (Index axis = 0; axis < x.cols(); ++axis) {
    const double width = box_.upper[axis] - box_.lower[axis];
    for (Index row = 0; row < x.rows(); ++row) {
      const double past =
          std::max(x(row, axis) - box_.upper[axis], box_.lower[axis] - x(row, axis));
      if (past > 0) {
        distances[row] = std::max(distances[row], width > 0 ? past / width : 1);
      }
    }
  }
  return distances;
}

// As far as a parabola through the rows' range would go.
BQUAD_INLINE double Predictor::farthest_excess(double distance) const {
  return (value_range_.upper - value_range_.lower) * square(1 + distance);
}

}  // namespace bquad::detail
