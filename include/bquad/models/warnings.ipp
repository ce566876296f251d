#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/errors.hpp>
#include <bquad/models/warnings.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE Warning jitter_warning(double variance) {
  return advising("jitter", {text("A variance of ", roughly(variance),
                                  " was added to the noise to keep the solve stable"),
                             {Remedy::more_noise},
                             "use a rougher kernel"});
}

BQUAD_INLINE Warning operator_warning(const std::string& method) {
  return advising("numerical_error",
                  {text("The error of the kernel means (", method, ") is most of the sd"),
                   {Remedy::more_samples},
                   "try a tighter tolerance or another method"});
}

BQUAD_INLINE double share_beyond(const Vector& probes, double lower, double upper, Index levels) {
  const double share =
      sum_of(probes.size(),
             [&](Index i) { return probes[i] < lower || probes[i] > upper ? 1 : 0; }) /
      static_cast<double>(probes.size());
  return share > std::clamp(10 / static_cast<double>(levels), 0.1, 0.9) ? share : 0;
}

BQUAD_INLINE std::string input_name(Index axis, const std::vector<std::string>& names) {
  return names.empty() ? text("input ", axis + 1) : text("'", names[axis], "'");
}

BQUAD_INLINE std::vector<Warning> unvisited_warnings(const Unvisited& unvisited,
                                                     const std::vector<std::string>& input_names) {
  if (unvisited.share == 0) {
    return {};
  }
  return {{"unvisited", text("At least ", std::lround(100 * unvisited.share),
                             "% of the measure lies away from the data, most of all along ",
                             input_name(unvisited.axis, input_names),
                             ", so the result rests on extrapolation. Check the measure and its "
                             "units, or add points there.")}};
}

BQUAD_INLINE std::vector<Warning> range_warnings(const Box& bounds, Index rows,
                                                 const Matrix& probes) {
  Unvisited worst;
  for (Index axis = 0; axis < probes.cols(); ++axis) {
    const double share =
        share_beyond(copy_of_column(probes, axis), bounds.lower[axis], bounds.upper[axis], rows);
    worst = share > worst.share ? Unvisited{share, axis} : worst;
  }
  return unvisited_warnings(worst);
}

BQUAD_INLINE Departures departures_from_mean(const Vector& y, double mean) {
  const Vector gaps = tabulate(y.size(), [&](Index i) { return std::abs(y[i] - mean); });
  return {gaps.sum() / 2, gaps.squaredNorm()};
}

BQUAD_INLINE std::vector<Warning> extreme_value_warnings(const Departures& departures, Index count,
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
