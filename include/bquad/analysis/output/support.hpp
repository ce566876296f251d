#pragma once

// The values that an output takes, as far as its rows show: a floor, a ceiling, gaps between
// regimes, values that repeat, and whole numbers.

#include <bquad/core/types.hpp>
#include <bquad/models/estimate.hpp>
#include <vector>

namespace bquad::detail {

class Support {
 public:
  /// Unless the rows are a fair sample, their design may be what ties or parts their values, so
  /// less is inferred.
  Support(const Vector& values, const Interval& bounds, bool is_fair_sample);

  /// Ascending. A value that repeats is a regime of its own, with no width.
  [[nodiscard]] const std::vector<Interval>& regimes() const { return regimes_; }

  [[nodiscard]] Interval range() const { return {regimes_.front().lower, regimes_.back().upper}; }

  /// The place of the nearest regime.
  [[nodiscard]] Index regime_of(double value) const;

  /// The nearest value that the output takes in that regime, or in any.
  [[nodiscard]] double nearest_in(Index regime, double value) const;
  [[nodiscard]] double nearest(double value) const { return nearest_in(regime_of(value), value); }

  /// How far the value is inside its regime; 0 or less at an edge, or where the output is never.
  [[nodiscard]] double depth(double value) const;

  /// The ends of an interval about `centre`, each moved to a value that the output takes.
  [[nodiscard]] Interval snapped(const Interval& interval, double centre) const;

 private:
  std::vector<Interval> regimes_;
  bool is_whole_ = false;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/output/support.ipp>
#endif
