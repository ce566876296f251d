#pragma once

// A sample of a skewed function usually lacks its largest values, and then the mean and the sd are
// both too small. No rule can mend that, unless the model has explained the values, so fits warn.

#include <algorithm>
#include <bquad/core/errors.hpp>
#include <bquad/core/warning.hpp>

namespace bquad::detail {

/// Sums of the distances from the values to the level of a typical one.
struct Departures {
  double total = 0;
  double squares = 0;
};

inline Departures departures_from_median(const Vector& y) {
  Vector gaps = y;
  std::nth_element(gaps.data(), gaps.data() + gaps.size() / 2, gaps.data() + gaps.size());
  gaps = (y.array() - gaps[gaps.size() / 2]).abs();
  return {gaps.sum(), gaps.squaredNorm()};
}

/// For a stream, which has no median. The few rows on one side of the mean depart as far in all as
/// the many on the other, so half of the total is theirs.
inline Departures departures_from_mean(const Vector& y, double mean) {
  const Vector gaps = (y.array() - mean).abs();
  return {gaps.sum() / 2, gaps.squaredNorm()};
}

inline std::vector<Warning> extreme_value_warnings(const Departures& departures, Index count,
                                                   double sd) {
  const auto rows = static_cast<double>(count);
  const double effective_rows = square(departures.total) / departures.squares;  // Kish's count
  if (effective_rows < std::min(15.0, rows / 10) && sd > 0.05 * departures.total / rows) {
    return {{"extreme_values",
             text("The result rests on a few extreme values, worth about ",
                  std::lround(effective_rows), " of the ", count,
                  " rows. Larger ones may be unseen, so the error bar may be far too narrow. Add "
                  "points near them, and check that they are not mistakes.")}};
  }
  return {};
}

}  // namespace bquad::detail
