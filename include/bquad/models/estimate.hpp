#pragma once

#include <bquad/core/types.hpp>
#include <bquad/core/warning.hpp>
#include <string>
#include <vector>

namespace bquad {

struct Interval {
  double lower = 0;
  double upper = 0;
};

/// Values of f, without noise.
struct Prediction {
  Vector mean{};
  Vector sd{};
};

/// What a fit learned, in the user's units. All zero or empty after `condition`.
struct FitSummary {
  /// Empty for a kernel that has none; the shortest on each axis for one that has several.
  Vector lengthscales{};
  double signal_variance = 0;
  double noise_variance = 0;
  /// The root mean square error of predicting each value from the others.
  double leave_one_out_rmse = 0;
  /// The share of values inside the 95% interval of that prediction.
  double leave_one_out_coverage = 0;
};

/// The posterior of an integral.
struct Estimate {
  double mean = 0;
  /// The scale of the posterior. It includes `numerical_error`.
  double sd = 0;
  /// What the kernel-mean operator may have added.
  double numerical_error = 0;
  /// The textbook sd of the model alone, before the checks that can widen it.
  double model_sd = 0;
  /// Of Student's t; infinite for a normal posterior.
  double degrees_of_freedom = detail::infinity;
  Index n = 0;
  std::string kernel{};
  std::string method{};
  FitSummary fit{};
  std::vector<Warning> warnings{};

  /// The central interval that holds the integral with the given probability.
  [[nodiscard]] Interval interval(double probability = 0.95) const;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/models/estimate.ipp>
#endif
