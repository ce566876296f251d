#pragma once

// Any question about the function is a statistic of its values at points of the measure. That of
// the mean function is found on very many points. Each draw then differs from it by little, so few
// points are enough for the difference.

#include <bquad/analysis/functions/fitted_function.hpp>
#include <bquad/analysis/quantity.hpp>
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

Quantity make_quantity(const Statistic& statistic, const Units& units,
                       const FittedFunction& function,
                       const std::optional<Extrapolation>& beyond = {});

/// A share of the function's variance, as one of the output's, of which a share is `unexplained`.
Quantity make_share(Statistic statistic, const Quantity& unexplained,
                    const FittedFunction& function);

/// With this 95% interval, and no warnings.
Quantity quantity_within(double value, const Interval& interval, const Interval& range);

/// Wilson's (1927), for a share of so many trials, at `z` sds.
Interval wilson_interval(double share, double trials, double z);

/// The integral's warnings, but for those about its own arithmetic.
std::vector<Warning> warnings_of_fit(const FittedFunction& function);

/// `subject` lies in a tail with less than the probability that is `supported`.
Warning beyond_rows(std::string_view subject, double supported, const FittedFunction& function);

/// A few of the points, weighted to stand for all. They are strata of the values, whose `order` is
/// given, and narrow toward both ends, so that they follow the tails as far as the whole set does.
struct Strata {
  std::vector<Index> rows;
  Vector weights;
};

Strata strata_of(const Vector& weights, const std::vector<Index>& order, Index count,
                 double offset);

/// The law of each stretch of the values that has any weight.
std::vector<EmpiricalLaw> laws_of_parts(const Vector& values, const Vector& weights,
                                        const std::vector<Index>& order);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/output/statistic.ipp>
#endif
