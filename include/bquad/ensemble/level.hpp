#pragma once

#include <bquad/core/numbers.hpp>

namespace bquad {

/// The runs of a simulator at one fidelity, for `fit_levels`. Their points need not be those of any
/// other level.
struct Level {
  /// A point in each row, and the value there.
  Matrix x{};
  Vector y{};
  /// Of one run, in any unit that the levels share. It affects only `LevelSummary::priority`.
  double cost = 1;
  /// As in `IntegrateOptions`, for this level's rows.
  Numbers noise_variance{};
  Matrix gradients{};
};

/// What one level gives to the result of `fit_levels`.
struct LevelSummary {
  /// The number of its rows.
  Index n = 0;
  /// The integral of this level's own function, with the help of the cheaper ones, and its sd.
  double mean = 0;
  double sd = 0;
  /// The share of the finest integral's variance that more runs of this level would remove. The
  /// shares sum to 1.
  double variance_share = 0;
  /// That share over the cost of the level's runs so far, scaled to sum to 1. If each share falls
  /// at the same rate with its runs, the next runs gain most for their cost where this is highest.
  double priority = 0;
};

}  // namespace bquad
