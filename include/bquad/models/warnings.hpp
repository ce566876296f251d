#pragma once

// The warnings that need only sums over the rows, so that a stream can give them too.

#include <bquad/core/errors.hpp>
#include <bquad/core/warning.hpp>

namespace bquad::detail {

inline Warning jitter_warning(double variance) {
  return {"jitter", text("A variance of ", roughly(variance),
                         " was added to the noise to keep the solve stable. Give at least that "
                         "much noise_variance, or use a rougher kernel.")};
}

inline Warning operator_warning(const std::string& method) {
  return {"numerical_error", text("The error of the kernel means (", method,
                                  ") is most of the sd. A tighter tolerance, more samples or "
                                  "another operator may narrow the interval.")};
}

/// The share of an axis's probes outside the data's range, if chance cannot explain it: n random
/// levels leave out 2/n on average, and 10/n once in two thousand times.
inline double share_beyond(const Vector& probes, double lower, double upper, Index levels) {
  const double share =
      static_cast<double>((probes.array() < lower || probes.array() > upper).count()) /
      static_cast<double>(probes.size());
  return share > std::clamp(10 / static_cast<double>(levels), 0.1, 0.9) ? share : 0;
}

inline std::vector<Warning> unvisited_warnings(double share) {
  if (share == 0) {
    return {};
  }
  return {
      {"unvisited", text("At least ", std::lround(100 * share),
                         "% of the measure lies away from the data, so the result rests on "
                         "extrapolation. Check the measure and its units, or add points there.")}};
}

/// For data of which only the bounds are kept.
inline std::vector<Warning> range_warnings(const Box& bounds, Index rows, const Matrix& probes) {
  double worst = 0;
  for (Index axis = 0; axis < probes.cols(); ++axis) {
    worst = std::max(worst,
                     share_beyond(probes.col(axis), bounds.lower[axis], bounds.upper[axis], rows));
  }
  return unvisited_warnings(worst);
}

/// Sums of the distances from the values to the level of a typical one.
struct Departures {
  double total = 0;
  double squares = 0;
};

/// For a stream, which has no median. The few rows on one side of the mean depart as far in all as
/// the many on the other, so half of the total is theirs.
inline Departures departures_from_mean(const Vector& y, double mean) {
  const Vector gaps = (y.array() - mean).abs();
  return {gaps.sum() / 2, gaps.squaredNorm()};
}

/// A sample of a skewed function usually lacks its largest values, and then the mean and the sd are
/// both too small. No rule can mend that, unless the model has explained the values, so fits warn.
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
