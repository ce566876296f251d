#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/functions/fitted_function.hpp>
#include <bquad/analysis/functions/member_mixture.hpp>
#include <bquad/core/finite.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/empirical.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE std::vector<Index> held_out_places(const Observations& data,
                                                const Settings& settings) {
  return data.rows_at_most(tuning::most_held_out_rows, settings.fit.seed);
}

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

/// The held-out rows, with errors as large as those of new points.
inline Prediction as_new_points(const Member& member, const Observations& data,
                                const std::vector<Index>& places) {
  return with_larger_errors(member.held_out(data, places), select_rows(data.y, places),
                            member.selection_optimism());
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

BQUAD_INLINE MemberMixture::MemberMixture(const Ensemble& ensemble)
    : ensemble_(ensemble), places_(held_out_places(ensemble.table().data, ensemble.settings())) {
  const Table& table = ensemble.table();
  reach_ = (table.y.maxCoeff() - table.y.minCoeff()) / table.data.scale;
  const Average& average = ensemble.average();
  std::vector<Prediction> held_out;
  for (Index place = 0; place < average.size() && average.weights()[place] > 0; ++place) {
    held_out.push_back(as_new_points(*average.answers()[place].member, table.data, places_));
  }
  const Vector weights = prediction_weights(average, held_out, select_rows(table.data.y, places_));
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
  held_out_ = mixture(chosen);
}

BQUAD_INLINE Prediction MemberMixture::held_out(const std::vector<Index>& places) const {
  if (places == places_) {
    return held_out_;
  }
  std::vector<Prediction> parts;
  for (const Member* member : members_) {
    parts.push_back(as_new_points(*member, ensemble_.table().data, places));
  }
  return mixture(parts);
}

BQUAD_INLINE double MemberMixture::robust_mean(const Matrix& means, Index row) const {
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
  double shift = 0;
  for (Index place = 0; place < count; ++place) {
    shift += weights_[place] * std::clamp(means(row, place) - median, -reach_, reach_);
  }
  return median + shift;
}

BQUAD_INLINE Prediction MemberMixture::mixture(const std::vector<Prediction>& parts) const {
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

BQUAD_INLINE Vector MemberMixture::mean_at(const Points& x) const {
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

BQUAD_INLINE Prediction MemberMixture::predict(const Points& x) const {
  std::vector<Prediction> parts;
  for (const Member* member : members_) {
    parts.push_back(member->predict(x, ensemble_.fit().noise_variance));
    parts.back().sd *= member->selection_optimism();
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

}  // namespace bquad::detail
