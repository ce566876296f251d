#pragma once

// Any question about the function is a statistic of its values at points of the measure. That of
// the mean function is found on very many points. Each draw then differs from it by little, so few
// points are enough for the difference.

#include <bquad/analysis/quantity.hpp>
#include <bquad/ensemble/draws.hpp>
#include <optional>
#include <string_view>
#include <vector>

namespace bquad::detail {

/// One statistic, in standardised units.
struct Statistic {
  /// Of the mean function, on all the points, and on each part of them. There are no parts if the
  /// points are the measure itself.
  double of_mean = 0;
  Vector of_parts{};
  /// That of each draw less that of the mean function, with a column for each batch.
  Matrix differences{};
  /// Of an error that the draws do not show.
  double unshown_sd = 0;
};

/// The user's quantity is offset + scale times the statistic.
struct Units {
  double offset = 0;
  double scale = 1;
  Interval range{-infinity, infinity};
};

/// What the rows cannot speak for: the statistic may be anywhere in `reach`.
struct Extrapolation {
  Interval reach;
  Warning warning;
};

Quantity make_quantity(const Statistic& statistic, const Units& units, const FunctionDraws& draws,
                       const Ensemble& ensemble, const std::optional<Extrapolation>& beyond = {});

/// `FunctionDraws::mean_at`, with the maps of the inputs in parallel too.
Vector mean_in_parallel(const FunctionDraws& draws, const Points& x);

/// Throws `Unsupported`, naming the question, unless the measure's mass is 1.
void require_probability_measure(std::string_view question, const AnyMeasure& measure);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/statistic.ipp>
#endif
