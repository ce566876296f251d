#pragma once

// The members, weighted for predicting. Errors of either sign cancel in an integral, so the member
// that integrates best may predict badly.

#include <bquad/analysis/output/held_out_rows.hpp>
#include <bquad/core/types.hpp>
#include <bquad/ensemble/ensemble.hpp>
#include <bquad/models/estimate.hpp>
#include <vector>

namespace bquad::detail {

/// Everything is in the user's units.
class Predictor {
 public:
  /// It refers to the ensemble.
  explicit Predictor(const Ensemble& ensemble);

  [[nodiscard]] const Ensemble& ensemble() const { return ensemble_; }
  [[nodiscard]] const HeldOutRows& rows() const { return rows_; }

  /// The same, with errors of the size that new points have. In an even design, those lie nearer to
  /// the rows than the rows do to each other.
  [[nodiscard]] HeldOutRows rows_as_new_points() const;

  /// The share of their errors' variance that the members take for noise, and do not follow.
  [[nodiscard]] double noise_share() const;

  /// The root mean square of their errors, as a share of their values' sd.
  [[nodiscard]] double relative_error() const { return relative_error_; }

  [[nodiscard]] Vector mean_at(const Points& x) const;

  /// The mean and sd of the function beneath any scatter.
  [[nodiscard]] Prediction predict(const Points& x) const;

  /// How far each point is outside the box that holds the rows, in that box's widths.
  [[nodiscard]] Vector distances_beyond(const Points& x) const;

  /// The farthest outside the values' range that a doubtful prediction goes, at such a distance.
  [[nodiscard]] double farthest_excess(double distance) const;

  [[nodiscard]] const Interval& value_range() const { return value_range_; }

 private:
  /// The weighted mean of a row of the members' `means`, in the units of the table's `data`. None
  /// counts as farther from their median than the values' range, so one wild member cannot ruin it.
  [[nodiscard]] double robust_mean(const Matrix& means, Index row) const;

  [[nodiscard]] Prediction mixture(const std::vector<Prediction>& parts) const;

  const Ensemble& ensemble_;
  std::vector<const Member*> members_;
  std::vector<double> weights_;
  Box box_;
  Interval value_range_;
  HeldOutRows rows_;
  double relative_error_ = 0;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/output/predictor.ipp>
#endif
