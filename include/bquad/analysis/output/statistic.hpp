#pragma once

// Any question about the function is a statistic of its values at points of the measure. That of
// the mean function is found on very many points. Each draw then differs from it by little, so few
// points are enough for the difference.

#include <bquad/analysis/quantity.hpp>
#include <bquad/ensemble/draws.hpp>
#include <functional>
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
  /// The factor by which the draws understate the error.
  double optimism = 1;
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

/// A share of the function's variance, as one of the output's, of which a share is `unexplained`.
Quantity make_share(Statistic statistic, const Quantity& unexplained, const FunctionDraws& draws,
                    const Ensemble& ensemble);

/// Of a statistic on all the points, from its value on each part of them.
double sampling_sd(const Vector& parts);

/// With this 95% interval, and no warnings.
Quantity quantity_within(double value, const Interval& interval, const Interval& range);

/// How much more a model errs at new points than it says, since it was tuned to so few rows.
double few_rows_factor(const Observations& data);

/// Wilson's (1927), for a share of so many trials, at `z` sds.
Interval wilson_interval(double share, double trials, double z);

/// The integral's warnings, but for those about its own arithmetic.
std::vector<Warning> doubts_about_fit(const Ensemble& ensemble);

/// `subject` lies in a tail with less than the probability that is `supported`.
Warning beyond_rows(std::string_view subject, double supported, const Ensemble& ensemble);

/// At most so many points that stand for the measure. They are the measure itself if it has no
/// more.
WeightedPoints points_for_law(const Ensemble& ensemble, Index count);

/// A few of the points, weighted to stand for all. They are strata of the values, whose `order` is
/// given, and narrow toward both ends, so that they follow the tails as far as the whole set does.
WeightedPoints strata_of(const WeightedPoints& set, const std::vector<Index>& order, Index count,
                         double offset);

/// The function on blocks of the points, side by side. Throws unless its values are finite.
Vector in_parallel(const std::function<Vector(const Points&)>& function, const Points& x);

/// `FunctionDraws::mean_at`, with the maps of the inputs in parallel too.
Vector mean_in_parallel(const FunctionDraws& draws, const Points& x);

/// Throws `Unsupported`, naming the question, unless the measure's mass is 1.
void require_probability_measure(std::string_view question, const AnyMeasure& measure);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/output/statistic.ipp>
#endif
