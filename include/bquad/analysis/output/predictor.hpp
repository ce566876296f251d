#pragma once

// A function's predictions, beside what its held-out rows show of their errors.

#include <bquad/analysis/functions/fitted_function.hpp>
#include <bquad/analysis/output/held_out_rows.hpp>
#include <bquad/core/types.hpp>
#include <bquad/models/estimate.hpp>
#include <vector>

namespace bquad::detail {

/// Everything is in the user's units.
class Predictor {
 public:
  /// It refers to the function.
  explicit Predictor(const FittedFunction& function);

  [[nodiscard]] const FittedFunction& function() const { return function_; }
  [[nodiscard]] const HeldOutRows& rows() const { return rows_; }

  /// The same, with errors of the size that new points have. In an even design, those lie nearer to
  /// the rows than the rows do to each other.
  [[nodiscard]] HeldOutRows rows_as_new_points() const;

  /// The share of their errors' variance that the fit takes for noise, and does not follow.
  [[nodiscard]] double noise_share() const;

  /// The root mean square of their errors, as a share of their values' sd.
  [[nodiscard]] double relative_error() const { return relative_error_; }

  [[nodiscard]] Vector mean_at(const Points& x) const { return function_.predicted_mean(x); }

  /// The mean and sd of the function beneath any scatter.
  [[nodiscard]] Prediction predict(const Points& x) const { return function_.predict(x); }

  /// How far each point is outside the box that holds the rows, in that box's widths.
  [[nodiscard]] Vector distances_beyond(const Points& x) const;

  /// The farthest outside the values' range that a doubtful prediction goes, at such a distance.
  [[nodiscard]] double farthest_excess(double distance) const;

  [[nodiscard]] const Interval& value_range() const { return value_range_; }

 private:
  const FittedFunction& function_;
  Box box_;
  Interval value_range_;
  HeldOutRows rows_;
  double relative_error_ = 0;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/output/predictor.ipp>
#endif
