#pragma once

// The distribution of the function's value when its inputs follow the measure.

#include <bquad/analysis/output/statistic.hpp>
#include <functional>
#include <optional>
#include <vector>

namespace bquad::detail {

class OutputLaw {
 public:
  /// Does all the work, so that each question costs little. It refers to the function. Points
  /// that are shared with other questions cost less, but do not follow this one's far tails.
  OutputLaw(const FittedFunction& function, bool at_shared_points);

  [[nodiscard]] Quantity spread() const;
  [[nodiscard]] Quantity quantile(double probability) const;

  /// Of a value strictly above the threshold, or strictly below it.
  [[nodiscard]] Quantity probability(double threshold, bool above) const;

 private:
  using Functional = std::function<double(const EmpiricalLaw&)>;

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
  EmpiricalLaw mean_;
  std::vector<EmpiricalLaw> parts_;
  std::vector<Batch> batches_;
  bool thinned_ = false;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/output/output_law.ipp>
#endif
