#pragma once

// The law of a new run's output, by predictive mean matching (Little, 1988). Each point of the
// measure borrows the values of rows whose held-out predictions are like its own. So the law has
// all that the model cannot resolve, and keeps to the floors, gaps and steps of the values.

#include <bquad/analysis/output/predictor.hpp>
#include <bquad/analysis/output/support.hpp>
#include <bquad/analysis/quantity.hpp>
#include <bquad/core/function_ref.hpp>
#include <bquad/core/types.hpp>
#include <bquad/numerics/empirical.hpp>
#include <vector>

namespace bquad::detail {

/// Its answers have no warnings, and their intervals take the rows to be like the measure's points.
class BorrowedLaw {
 public:
  /// It refers to both.
  BorrowedLaw(const Predictor& predictor, const Support& support);

  [[nodiscard]] Quantity spread() const;
  [[nodiscard]] Quantity quantile(double probability) const;

  /// Of a value strictly above the threshold, or strictly below it.
  [[nodiscard]] Quantity probability(double threshold, bool above) const;

 private:
  /// A value that a row lends, with its share of its stratum.
  struct Loan {
    double value;
    double share;
    Index row;
  };

  /// Points of the measure with nearly the same prediction.
  struct Stratum {
    double mass;
    std::vector<Loan> loans;
  };

  /// The strata of the lowest or the highest predictions, where the model extrapolates.
  struct End {
    double mass = 0;
    double mean = 0;
    /// The mean distance of a loan from its stratum's mean.
    double scatter = 0;
    /// How far all their loans may be off together.
    double sd = 0;
  };

  /// The mean of a function of the output, and the reach of its 95% interval over samples of rows.
  struct Mean {
    double value;
    double reach;
  };

  [[nodiscard]] std::vector<Loan> loans_for(double prediction, Index stratum) const;
  [[nodiscard]] End end_of(const std::vector<Index>& inward, const Matrix& points) const;
  [[nodiscard]] Mean mean_of(FunctionRef<double(double)> of_value) const;

  /// The error that a statistic of the predictions has from standing in for the measure.
  [[nodiscard]] double points_sd(FunctionRef<double(const EmpiricalLaw&)> statistic) const;

  /// The share of the output that passes the threshold, and its 95% interval.
  [[nodiscard]] double share_past(double threshold, bool above) const;
  [[nodiscard]] Interval share_interval(double threshold, bool above) const;

  /// How far the model's extrapolation may move the quantile with this share below it.
  [[nodiscard]] double end_reach(double below) const;

  const Predictor& predictor_;
  const Support& support_;
  HeldOutRows rows_;
  /// For each row, its regime, and how its neighbours' values there follow their predictions.
  std::vector<Index> regimes_;
  Vector slopes_;
  std::vector<Stratum> strata_;
  EmpiricalLaw law_;
  /// Of the predictions: at the strata, at all the points, and at each part of those unless they
  /// are the measure itself.
  EmpiricalLaw at_strata_;
  EmpiricalLaw at_points_;
  std::vector<EmpiricalLaw> at_parts_;
  End low_;
  End high_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/output/borrowed_law.ipp>
#endif
