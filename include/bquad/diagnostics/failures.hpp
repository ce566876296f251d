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

/// `probes` are typical points of the measure.
std::vector<Warning> failure_warnings(const Matrix& good, const Matrix& failed,
                                      const Matrix& probes);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/diagnostics/failures.ipp>
#endif
