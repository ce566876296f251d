#pragma once

// The probability that any of some margins is negative, and where to run next so as to narrow it.

#include <bquad/active/probability/limit_state.hpp>
#include <bquad/analysis/quantity.hpp>
#include <memory>

namespace bquad::detail {

using LimitStates = std::vector<std::shared_ptr<const LimitState>>;

class Event {
 public:
  Event(LimitStates limits, std::shared_ptr<const StandardMeasure> measure, std::uint64_t seed,
        Index runs);

  /// The event of only these limits.
  [[nodiscard]] Event part(const std::vector<Index>& chosen) const;

  /// Roughly, the probability of the event, and that of lying on the wrong side of a limit.
  [[nodiscard]] double probability() const { return probability_; }
  [[nodiscard]] double doubt() const { return doubt_; }

  /// Those of every limit.
  [[nodiscard]] Matrix surprises() const;

  [[nodiscard]] Quantity estimate() const;

  /// The points that most lower the probability of being on the wrong side, after the stepwise
  /// uncertainty reduction of Bect and others (2012). `turn` counts the points so far.
  [[nodiscard]] Matrix next_points(const Matrix& pending, Index count, Index turn) const;

 private:
  /// Nodes that crowd about the limits, as they would be run, and a column for each margin there.
  struct Sample : Nodes {
    Matrix means;
    Matrix sds;

    /// The chance that the other limits hold, which is when a limit's own side matters.
    [[nodiscard]] Matrix relevance(double caution) const;
    /// The chance that each mean has the wrong sign, with the sds multiplied by `caution`.
    [[nodiscard]] Matrix wrong_side(double caution) const;
    /// With enough sd to leave the nodes nearest each limit in doubt.
    [[nodiscard]] Sample blurred() const;
    [[nodiscard]] double probability() const;
    /// For each limit, the probability that its side matters and is wrong.
    [[nodiscard]] Vector doubts(double caution) const;
  };

  [[nodiscard]] Sample sample(Index count, Index replicate, bool with_sds) const;

  /// By how much the probability under each of some draws of the margins exceeds that of the means.
  [[nodiscard]] Vector drawn_errors(const Sample& nodes) const;

  /// For one limit: a point for each entry, which says whether to distrust the model.
  [[nodiscard]] Matrix points_near(Index limit, const Matrix& pending,
                                   const std::vector<bool>& are_bold, double offset) const;

  LimitStates limits_;
  std::shared_ptr<const StandardMeasure> measure_;
  std::uint64_t seed_;
  Index runs_;
  GaussianMixture mixture_;
  Sample guide_;
  double probability_ = 0;
  double doubt_ = 0;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/probability/event.ipp>
#endif
