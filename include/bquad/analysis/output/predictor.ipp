#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/output/predictor.hpp>
#include <bquad/analysis/output/statistic.hpp>
#include <bquad/core/finite.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/numerics/empirical.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

/// The geometric mean of the errors' mean size, which one row cannot sway, and their root mean
/// square, which is least for the mean and not the median.
inline double typical_error(const Vector& predictions, const Vector& y) {
  double sizes = 0;
  double squares = 0;
  for (Index row = 0; row < y.size(); ++row) {
    sizes += std::abs(y[row] - predictions[row]);
    squares += square(y[row] - predictions[row]);
  }
  const double error = std::sqrt(sizes * std::sqrt(squares));
  return is_finite(error) ? std::max(error, epsilon) : infinity;
}

/// Not scaled to any sum.
inline Vector prediction_weights(const Average& average, const std::vector<Prediction>& held_out,
                                 const Vector& y) {
  Vector weights = average.weights().head(std::ssize(held_out));
  const double first_error = typical_error(held_out.front().mean, y);
  // Where a guard has acted, held-out rows are known to flatter.
  if (average.answers().front().guard > 0 || !is_finite(first_error)) {
    return weights;
  }
  for (Index place = 0; place < weights.size(); ++place) {
    weights[place] =
        std::min(weights[place] / (tuning::trusted_integral_weight * average.weights()[0]), 1.0) *
        std::pow(first_error / typical_error(held_out[place].mean, y), tuning::prediction_power);
  }
  return weights;
}

BQUAD_INLINE Predictor::Predictor(const Ensemble& ensemble)
    : ensemble_(ensemble),
      box_(bounding_box(ensemble.table().data.x)),
      value_range_{ensemble.table().y.minCoeff(), ensemble.table().y.maxCoeff()} {
  const Table& table = ensemble.table();
  const Average& average = ensemble.average();
  const std::vector<Index> places =
      table.data.rows_at_most(tuning::most_held_out_rows, ensemble.settings().fit.seed);
  std::vector<Prediction> held_out;
  for (Index place = 0; place < average.size() && average.weights()[place] > 0; ++place) {
    held_out.push_back(average.answers()[place].member->held_out(table.data, places));
  }
  const Vector weights = prediction_weights(average, held_out, select_rows(table.data.y, places));
  const std::vector<Index> lightest_first = ascending_order(weights);
  std::vector<Prediction> chosen;
  double total = 0;
  for (auto place = lightest_first.rbegin();
       place != lightest_first.rend() && std::ssize(chosen) < tuning::most_predicting_members &&
       weights[*place] >= tuning::least_prediction_weight * weights[lightest_first.back()];
       ++place) {
    members_.push_back(average.answers()[*place].member.get());
    weights_.push_back(weights[*place]);
    chosen.push_back(std::move(held_out[*place]));
    total += weights[*place];
  }
  for (double& weight : weights_) {
    weight /= total;
  }

  // Standardising rounds the values, and would hide that they are whole.
  Vector values(table.data.size());
  for (Index row = 0; row < table.y.size(); ++row) {
    values[table.places[row]] = table.y[row];
  }
  const Prediction mixed = mixture(chosen);
  rows_ = HeldOutRows{places, select_rows(values, places), mixed.mean, mixed.sd}.sorted();
  double squares = 0;
  for (Index row = 0; row < rows_.size(); ++row) {
    squares += square(rows_.error(row) / table.data.scale);
  }
  relative_error_ = std::sqrt(squares / static_cast<double>(rows_.size()));
}

// With noise of variance s and a held-out variance h, a fit leaves s / h of a row's held-out error.
BQUAD_INLINE double Predictor::noise_share() const {
  const Observations& data = ensemble_.table().data;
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
inline double nearness_of_new_points(const Matrix& x, const AnyMeasure& measure) {
  const Matrix probes = typical_points(measure, coverage_probes);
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
      select_rows(ensemble_.table().data.x, rows_.places), ensemble_.measure());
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

BQUAD_INLINE double Predictor::robust_mean(const Matrix& means, Index row) const {
  const Index count = means.cols();
  double median = means(row, 0);
  double least = infinity;
  for (Index candidate = 0; candidate < count && count > 2; ++candidate) {
    double distance = 0;
    for (Index other = 0; other < count; ++other) {
      distance += weights_[other] * std::abs(means(row, other) - means(row, candidate));
    }
    if (distance < least) {
      least = distance;
      median = means(row, candidate);
    }
  }
  const double reach = (value_range_.upper - value_range_.lower) / ensemble_.table().data.scale;
  double shift = 0;
  for (Index place = 0; place < count; ++place) {
    shift += weights_[place] * std::clamp(means(row, place) - median, -reach, reach);
  }
  return median + shift;
}

BQUAD_INLINE Prediction Predictor::mixture(const std::vector<Prediction>& parts) const {
  const Observations& data = ensemble_.table().data;
  Matrix means(parts.front().mean.size(), std::ssize(parts));
  for (Index place = 0; place < means.cols(); ++place) {
    means.col(place) = parts[place].mean;
  }
  Prediction mixed{Vector(means.rows()), Vector(means.rows())};
  for (Index row = 0; row < means.rows(); ++row) {
    const double mean = robust_mean(means, row);
    double variance = 0;
    for (Index place = 0; place < means.cols(); ++place) {
      variance +=
          weights_[place] * (square(parts[place].sd[row]) + square(means(row, place) - mean));
    }
    mixed.mean[row] = data.offset + data.scale * mean;
    mixed.sd[row] = data.scale * std::sqrt(variance);
  }
  return mixed;
}

BQUAD_INLINE Vector Predictor::mean_at(const Points& x) const {
  const Observations& data = ensemble_.table().data;
  Matrix means(x.rows(), std::ssize(members_));
  for (Index place = 0; place < means.cols(); ++place) {
    means.col(place) = members_[place]->mean_at(x);
  }
  Vector values(x.rows());
  for (Index row = 0; row < x.rows(); ++row) {
    values[row] = data.offset + data.scale * robust_mean(means, row);
  }
  return values;
}

BQUAD_INLINE Prediction Predictor::predict(const Points& x) const {
  std::vector<Prediction> parts;
  for (const Member* member : members_) {
    parts.push_back(member->predict(x, ensemble_.fit().noise_variance));
  }
  Prediction prediction = mixture(parts);
  const Observations& data = ensemble_.table().data;
  const double doubt = few_rows_factor(data);
  const Matrix unseen = ensemble_.unseen_categories().sds_at(x);
  for (Index row = 0; row < x.rows(); ++row) {
    prediction.sd[row] = std::hypot(doubt * prediction.sd[row],
                                    unseen.cols() > 0 ? data.scale * unseen.row(row).norm() : 0);
  }
  return prediction;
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
