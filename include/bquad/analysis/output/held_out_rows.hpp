#pragma once

#include <bquad/analysis/output/support.hpp>
#include <bquad/core/types.hpp>
#include <vector>

namespace bquad::detail {

/// Rows as the others predict them, by ascending prediction, in the user's units.
struct HeldOutRows {
  /// Their places in the table's `data`.
  std::vector<Index> places;
  Vector values;
  Vector predictions;
  /// Of the predictions, with any noise.
  Vector sds;

  /// With the same rows by ascending prediction, as every other function needs them.
  [[nodiscard]] HeldOutRows sorted() const;

  [[nodiscard]] Index size() const { return values.size(); }
  [[nodiscard]] double error(Index row) const { return values[row] - predictions[row]; }

  /// Where a prediction falls among theirs, from 0 to size() - 1.
  [[nodiscard]] double rank(double prediction) const;

  /// The rows cannot tell apart predictions that are within this of each other, about that rank.
  [[nodiscard]] double blur(double rank) const;

  /// The rows from `first` to before `last`.
  struct Window {
    Index first;
    Index last;
  };

  /// The `count` rows nearest that rank, and any more within `blur` of the prediction.
  [[nodiscard]] Window around(double rank, Index count, double prediction, double blur) const;
};

/// For each row, the slope of values on predictions among its neighbours in its own regime, so that
/// none spans a jump. `scale` is about the values' sd.
Vector local_slopes(const HeldOutRows& rows, const std::vector<Index>& regimes,
                    const Support& support, double scale);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/output/held_out_rows.ipp>
#endif
