#pragma once

// Where the function gave no value.

#include <bquad/core/types.hpp>
#include <bquad/core/warning.hpp>
#include <vector>

namespace bquad::detail {

/// Squared distances from some points to the nearest failed run and the nearest good one, with each
/// axis in units of the points' own spread.
struct RunDistances {
  RunDistances(const Matrix& points, const Matrix& good, const Matrix& failed);

  Vector to_good;
  Vector to_failed;
};

/// Rows of some candidate points. Those at which a run has failed are in neither list.
struct CandidateRows {
  std::vector<Index> clear;
  std::vector<Index> risky;

  [[nodiscard]] std::vector<Index> in_order() const;
};

/// A candidate is clear if it is twice as near to a good run as to a failed one. So is the quarter
/// that is farthest from the failures, since the good runs may be few.
CandidateRows split_by_failures(const Matrix& candidates, const Matrix& good, const Matrix& failed);

/// `probes` are typical points of the measure.
std::vector<Warning> failure_warnings(const Matrix& good, const Matrix& failed,
                                      const Matrix& probes);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/diagnostics/failures.ipp>
#endif
