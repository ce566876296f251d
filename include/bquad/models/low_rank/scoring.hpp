#pragma once

// The error bar of a low-rank model. Its own variance ignores what the features leave out, and can
// be far too small; a second pass over the data shows how much that is.

#include <array>
#include <bquad/models/low_rank/regression.hpp>
#include <bquad/models/observations.hpp>
#include <bquad/models/warnings.hpp>
#include <bquad/operators/embedding.hpp>
#include <optional>

namespace bquad::detail {

/// Sums over the rows of the second pass.
struct Residuals {
  double count = 0;
  double weighted_squares = 0;  // of quadrature weight times leave-one-out residual
  double squares = 0;
  double covered = 0;
  Departures departures{};

  [[nodiscard]] std::array<double*, 6> sums();

  void add(Residuals other);
};

struct ScoredRows {
  Residuals residuals;
  Vector weights;
  Prediction leave_one_out;
};

/// `precisions` may be empty.
ScoredRows score_rows(const Regression& regression, const Points& x, const Vector& y,
                      const Vector& precisions);

/// `checked_variance` is what a second look gives, if there was one.
Estimate low_rank_estimate(const Regression& regression, std::optional<double> checked_variance);

/// The residual rule, widened for any parameters that were fitted to these same residuals.
double residual_variance(const Regression& regression, const Residuals& residuals);

FitSummary low_rank_summary(const Regression& regression, const Residuals& residuals);

/// Scoring under the true kernel takes time N^2, so past this many points the residuals serve.
inline constexpr Index largest_kernel_score = 20000;

/// The mean squared error of any weights, if the function comes from the kernel: Z - 2 w'z + w'Cw.
double kernel_score(const AnyKernel& kernel, const MeansRule& rule, const Observations& data,
                    const Vector& weights);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/low_rank/scoring.ipp>
#endif
