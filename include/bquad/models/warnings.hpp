#pragma once

// The warnings that need only sums over the rows, so that a stream can give them too.

#include <bquad/core/types.hpp>
#include <bquad/core/warning.hpp>
#include <string>
#include <vector>

namespace bquad::detail {

Warning jitter_warning(double variance);

Warning operator_warning(const std::string& method);

/// The share of an axis's probes outside the data's range, if chance cannot explain it: n random
/// levels leave out 2/n on average, and 10/n once in two thousand times.
double share_beyond(const Vector& probes, double lower, double upper, Index levels);

/// "input 2", or its name in quotes if there are names.
std::string input_name(Index axis, const std::vector<std::string>& names);

/// A share of the measure that lies away from the rows, and the input along which it is farthest.
struct Unvisited {
  double share = 0;
  Index axis = 0;
};

std::vector<Warning> unvisited_warnings(const Unvisited& unvisited,
                                        const std::vector<std::string>& input_names = {});

/// For data of which only the bounds are kept.
std::vector<Warning> range_warnings(const Box& bounds, Index rows, const Matrix& probes);

/// Sums of the distances from the values to the level of a typical one.
struct Departures {
  double total = 0;
  double squares = 0;
};

/// For a stream, which has no median. The few rows on one side of the mean depart as far in all as
/// the many on the other, so half of the total is theirs.
Departures departures_from_mean(const Vector& y, double mean);

/// A sample of a skewed function usually lacks its largest values, and then the mean and the sd are
/// both too small. No rule can mend that, unless the model has explained the values, so fits warn.
std::vector<Warning> extreme_value_warnings(const Departures& departures, Index count, double sd);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/warnings.ipp>
#endif
