#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/errors.hpp>
#include <bquad/core/random.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/diagnostics/failures.hpp>
#include <bquad/numerics/empirical.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE RunDistances::RunDistances(const Matrix& points, const Matrix& good,
                                        const Matrix& failed) {
  // A large table is thinned, by one factor for both kinds of run, which keeps their shares.
  constexpr double most_runs = 16384;
  const double kept = std::min(most_runs / static_cast<double>(good.rows() + failed.rows()), 1.0);
  const Vector units = reciprocals_of(axis_spreads(points, failed));
  const auto scaled = [&](const Matrix& rows) -> Matrix {
    return scaled_columns(centred(rows, copy_of_row(points, 0)), units);
  };
  const auto distances = [&](const Matrix& runs) -> Vector {
    const auto count = static_cast<Index>(std::ceil(kept * static_cast<double>(runs.rows())));
    return count == 0
               ? Vector::Constant(points.rows(), infinity)
               : nearest_distances(scaled(points),
                                   scaled(select_rows(runs, random_subset(runs.rows(), count, 0))));
  };
  to_good = distances(good);
  to_failed = distances(failed);
}

BQUAD_INLINE std::vector<Index> CandidateRows::in_order() const {
  std::vector<Index> rows = clear;
  rows.insert(rows.end(), risky.begin(), risky.end());
  return rows;
}

BQUAD_INLINE CandidateRows split_by_failures(const Matrix& candidates, const Matrix& good,
                                             const Matrix& failed) {
  if (failed.rows() == 0) {
    return {every_row(candidates.rows()), {}};
  }
  constexpr double same = 1e-12;  // squared, and well above a file's rounding
  const RunDistances distances(candidates, good, failed);
  const double remote =
      EmpiricalLaw(distances.to_failed, Vector::Ones(candidates.rows())).quantile(0.75);
  CandidateRows rows;
  for (Index row = 0; row < candidates.rows(); ++row) {
    if (const double distance = distances.to_failed[row]; distance > same) {
      (distance >= std::min(4 * distances.to_good[row], remote) ? rows.clear : rows.risky)
          .push_back(row);
    }
  }
  return rows;
}

BQUAD_INLINE std::vector<Warning> failure_warnings(const Matrix& good, const Matrix& failed,
                                                   const Matrix& probes) {
  if (failed.rows() == 0) {
    return {};
  }
  const RunDistances distances(probes, good, failed);
  const double share = tabulate(distances.to_good.size(), [&](Index i) {
                         return distances.to_failed[i] < distances.to_good[i] ? 1 : 0;
                       }).mean();
  return {{"failed_runs",
           text(failed.rows(), failed.rows() == 1 ? " run" : " runs", " gave no value, and ",
                share < 0.005 ? "under 1" : text(std::lround(100 * share)),
                "% of the measure lies nearer to a failed run than to a good one. The result "
                "assumes that the function goes on smoothly there. Runs seldom fail at random, so "
                "check why these did.")}};
}

}  // namespace bquad::detail
