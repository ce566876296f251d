#pragma once

// The strategy for a probability: a first design, probes for other ways of failing, and then points
// near the limits. It is a function of the runs alone, and fits its models when first asked.

#include <bquad/active/basic_planner.hpp>
#include <bquad/active/probability/event.hpp>
#include <bquad/active/probability/probes.hpp>
#include <bquad/core/threads.hpp>

namespace bquad::detail {

/// The Sobol points that come before any choice by a model.
inline Index first_limit_points(Index dimension) {
  return std::min(2 * dimension + 8, dimension + 10);
}

class LimitSearch {
 public:
  LimitSearch(const Box& limits, AnyMeasure measure, std::uint64_t seed);

  /// The search after these further runs, which have a column for each output.
  [[nodiscard]] LimitSearch with(const Matrix& x, const Matrix& outputs) const;

  [[nodiscard]] Matrix next_points(const Ledger& ledger, Index count) const;
  [[nodiscard]] bool has_probed(const Ledger& ledger) const;
  [[nodiscard]] bool is_remote(const Vector& point) const;
  [[nodiscard]] bool can_estimate() const { return fewest_values() >= points_.cols() + 2; }

  /// The probability that this output, or else any, is outside its limits.
  [[nodiscard]] Quantity estimate(std::optional<Index> output, Index failed_runs) const;

 private:
  /// One finite end of an output's limits.
  struct Limit {
    Index output;
    double threshold;
    double sign;

    /// Negative past the threshold. It is halved, so that the difference cannot overflow.
    [[nodiscard]] double margin(double value) const { return sign * (value / 2 - threshold / 2); }
  };

  /// Of each limit, from the first so many runs; null if those have too few values.
  [[nodiscard]] LimitStates states(Index runs, const LimitStates& earlier) const;
  [[nodiscard]] Index fewest_values() const;
  [[nodiscard]] bool has_model() const;

  /// `unknown` are the points that have no values.
  [[nodiscard]] Probes probes(const Matrix& unknown) const;

  /// Those that trace a surprise, and then the centre and the cube's.
  [[nodiscard]] Matrix probing_points(const Matrix& unknown, Index further) const;

  std::vector<Limit> limits_;
  std::shared_ptr<const StandardMeasure> measure_;
  std::uint64_t seed_;
  Matrix points_;   // in the standard coordinates
  Matrix margins_;  // a column for each limit, with NaN where its output is missing
  Lazy<LimitStates> refitted_;
  Lazy<std::optional<Event>> event_;
  Lazy<Quantity> chance_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/probability/search.ipp>
#endif
