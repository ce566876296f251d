#pragma once

#include <bquad/core/types.hpp>
#include <bquad/core/warning.hpp>
#include <string>
#include <vector>

namespace bquad {

/// The ends of a credible interval.
struct Interval {
  double lower = 0;
  double upper = 0;
};

/// What is expected at each of some points, in the units of y. A `Surrogate` predicts the output of
/// a new run. A `Posterior` leaves out the noise, except in a leave-one-out prediction.
struct Prediction {
  Vector mean{};
  Vector sd{};
  /// The ends of the 95% interval, which need not be symmetric about the mean.
  Vector lower{};
  Vector upper{};
  /// Reasons to doubt some of the points.
  std::vector<Warning> warnings{};
};

/// What a fit learned, in the units of your data. All zero or empty after `condition`.
struct FitSummary {
  /// One for each axis: the shortest, if the kernel has several there. Empty if it has none.
  Vector lengthscales{};
  /// The prior variance of the function's value at a point.
  double signal_variance = 0;
  /// The fitted variance of the noise, or the mean of those given.
  double noise_variance = 0;
  /// The root mean square error of predicting each value from the others.
  double leave_one_out_rmse = 0;
  /// The share of values inside the 95% interval of that prediction. Well below 0.95, the model is
  /// overconfident.
  double leave_one_out_coverage = 0;
};

/// The posterior distribution of an integral: a normal or Student's t, with this centre and scale.
struct Estimate {
  /// The estimate of the integral.
  double mean = 0;
  /// The error bar: the scale of the posterior, which includes `numerical_error`. With few degrees
  /// of freedom the tails are heavy, so prefer `interval` to a multiple of this.
  double sd = 0;
  /// The part of `sd` that comes from computing the kernel means, and not from the lack of data.
  double numerical_error = 0;
  /// The textbook sd of the Gaussian process alone, before the checks against the data that can
  /// widen it.
  double model_sd = 0;
  /// Those of Student's t; infinite for a normal posterior.
  double degrees_of_freedom = detail::infinity;
  /// The number of points.
  Index n = 0;
  /// The kernel's name, such as "matern52".
  std::string kernel{};
  /// How the integral was computed, such as "analytic" or "fft".
  std::string method{};
  /// The learned hyperparameters, and how well the model predicts its own data.
  FitSummary fit{};
  /// Reasons to doubt the result. Read them before you trust `sd`.
  std::vector<Warning> warnings{};
  /// What the integral can be, if the values were given `bounds`. Its interval keeps within them.
  Interval bounds{-detail::infinity, detail::infinity};

  /// The central interval that holds the integral with the given probability. Throws
  /// `std::invalid_argument` unless that is strictly between 0 and 1.
  [[nodiscard]] Interval interval(double probability = 0.95) const;
};

namespace detail {

/// With the interval of a normal error.
Prediction with_normal_interval(Prediction prediction);

}  // namespace detail
}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/models/estimate.ipp>
#endif
