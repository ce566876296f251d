#pragma once

// The distribution of the function's value when its inputs follow the measure.

#include <bquad/analysis/output/statistic.hpp>
#include <bquad/core/shared.hpp>
#include <memory>
#include <optional>
#include <vector>

namespace bquad::detail {

/// The law of the mean function, from at most so many points of the scenario.
struct MeanLaw {
  MeanLaw(const FittedFunction& function, Index count);

  std::shared_ptr<const WeightedPoints> set;
  /// The points, by their values.
  std::vector<Index> order;
  EmpiricalLaw whole;
  /// Of each part of the points; none if they are the measure itself.
  std::vector<EmpiricalLaw> parts;
};

class OutputLaw {
 public:
  /// Makes the draws, so that each question costs little. It refers to the first two. Draws that
  /// are shared with other questions cost less, but do not follow the tails.
  OutputLaw(const FittedFunction& function, const MeanLaw& mean, bool shares_draws);

  [[nodiscard]] Quantity spread() const;
  [[nodiscard]] Quantity quantile(double probability) const;

  /// Of a value strictly above the threshold, or strictly below it.
  [[nodiscard]] Quantity probability(double threshold, bool above) const;

 private:
  using Functional = Closure<double(const EmpiricalLaw&)>;

  /// The mean function and the draws, on one batch's points.
  struct Batch {
    EmpiricalLaw mean;
    std::vector<EmpiricalLaw> draws;
  };

  /// `smooth` stands for `exact` on a batch's points, unless those are the measure itself.
  [[nodiscard]] Statistic statistic(const Functional& exact, const Functional& smooth) const;

  /// The probability of the least tail that the rows speak for, on one side.
  [[nodiscard]] double supported_tail(bool upper) const;

  /// The mean function's quantile, continued as an exponential tail where the points run out.
  [[nodiscard]] double tail_quantile(double tail, bool upper) const;

  const FittedFunction& function_;
  const EmpiricalLaw& mean_;
  const std::vector<EmpiricalLaw>& parts_;
  std::vector<Batch> batches_;
  bool thinned_ = false;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/output/output_law.ipp>
#endif
