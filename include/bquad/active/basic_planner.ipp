#pragma once

#include <algorithm>
#include <array>
#include <bquad/active/basic_planner.hpp>
#include <bquad/active/constants.hpp>
#include <bquad/active/fresh_points.hpp>
#include <bquad/core/columns.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/categories.hpp>
#include <cmath>

namespace bquad {

BQUAD_INLINE StoppingRule::StoppingRule(double absolute_tolerance, double relative_tolerance)
    : absolute_(detail::require_non_negative("absolute_tolerance", absolute_tolerance)),
      relative_(detail::require_non_negative("relative_tolerance", relative_tolerance)) {}

BQUAD_INLINE bool StoppingRule::is_due(Index runs, Index reviewed) {
  return runs - reviewed >= std::max(reviewed / detail::planning::review_growth, Index{1});
}

BQUAD_INLINE std::optional<Stop> StoppingRule::review(const Standing& standing) {
  const double half_width = standing.interval.upper / 2 - standing.interval.lower / 2;
  const double allowed = std::max(absolute_, relative_ * std::abs(standing.value));
  const bool agrees =
      previous_ && std::abs(standing.value - *previous_) <= detail::planning::agreement * allowed;
  previous_.reset();
  if (standing.is_settled && half_width <= detail::planning::nearly_narrow * allowed) {
    previous_ = standing.value;
  }
  if (standing.is_settled && agrees && allowed > 0 && half_width <= allowed) {
    return half_width <= absolute_ ? Stop::absolute_tolerance : Stop::relative_tolerance;
  }
  return std::nullopt;
}

BQUAD_INLINE Matrix detail::Ledger::taken() const {
  return stack_rows(stack_rows(x, failed), pending);
}

BQUAD_INLINE void detail::require_batch(Index count) {
  require(count >= 1 && count <= planning::most_batch, "count is ", count,
          ", but must be from 1 to ", planning::most_batch);
}

BQUAD_INLINE Index detail::refitted_runs(Index runs, Index first, Index growth) {
  Index refitted = runs;
  for (Index next = first; next <= runs; next += std::max(next / growth, Index{1})) {
    refitted = next;
  }
  return refitted;
}

BQUAD_INLINE BasicPlanner::BasicPlanner(detail::AnyMeasure measure, std::uint64_t seed,
                                        Index outputs, detail::AlsoTakes also_takes)
    : measure_(detail::shared_new<const detail::AnyMeasure>(std::move(measure))),
      seed_(seed),
      also_takes_(also_takes) {
  ledger_.x = ledger_.failed = ledger_.pending = Matrix(0, measure_->dimension);
  ledger_.outputs = Matrix(0, outputs);
}

BQUAD_INLINE Matrix BasicPlanner::ask(Index count) {
  Matrix points = propose(count);
  if (!may_repeat(points)) {
    points = detail::fresh_points_near(points, ledger_.taken(), measure(), seed_);
  }
  if (points.rows() == 0) {
    throw MeasureUsedUp();
  }
  expect(points);
  return points;
}

BQUAD_INLINE void BasicPlanner::expect(const detail::Points& x) {
  detail::require_points("x", x, measure().dimension);
  ledger_.pending = detail::stack_rows(ledger_.pending, x);
}

BQUAD_INLINE std::optional<double> BasicPlanner::refused(const Vector& values) const {
  using detail::AlsoTakes;
  const bool has_value = std::ranges::any_of(values, [](double v) { return detail::is_finite(v); });
  for (const double value : values) {
    const bool is_taken = std::abs(value) == detail::infinity
                              ? also_takes_ == AlsoTakes::minus_infinity && value < 0
                              : also_takes_ == AlsoTakes::nan && has_value;
    if (!detail::is_finite(value) && !is_taken) {
      return value;
    }
  }
  return std::nullopt;
}

BQUAD_INLINE void BasicPlanner::tell(const detail::Points& x, const detail::ConstBlock& y) {
  const Index outputs = ledger_.outputs.cols();
  detail::require_points("x", x, measure().dimension);
  detail::require_known_categories(x, measure(), {});
  detail::require(y.cols() == outputs && y.rows() == x.rows(), "x has ", x.rows(),
                  " rows and y is ", y.rows(), " x ", y.cols(),
                  ", but y must have a value for each row of x, in ", outputs,
                  outputs == 1 ? " column" : " columns");
  for (Index row = 0; row < x.rows(); ++row) {
    if (const std::optional<double> value = refused(detail::copy_of_row(y, row))) {
      detail::fail("y is ", *value, " in row ", row, ", at ",
                   detail::point_text(detail::copy_of_row(x, row)), ", but must be finite",
                   also_takes_ == detail::AlsoTakes::minus_infinity ? " or minus infinity" : "",
                   outputs > 1 ? ", or NaN beside another output's value" : "");
    }
  }
  if (x.rows() > 0) {
    finish(x);
    ledger_.outputs = detail::stack_rows(ledger_.outputs, y);
    ledger_.y = detail::copy_of_column(ledger_.outputs, 0);
    const Index told = x.rows();
    ledger_.x = detail::stack_rows(ledger_.x, x);
    learn(told, 0);
  }
}

BQUAD_INLINE void BasicPlanner::tell_failed(const detail::Points& x) {
  detail::require_points("x", x, measure().dimension);
  if (x.rows() > 0) {
    finish(x);
    ledger_.failed = detail::stack_rows(ledger_.failed, x);
    learn(0, x.rows());
  }
}

BQUAD_INLINE void BasicPlanner::finish(const Matrix& points) {
  const Vector distances = detail::nearest_distances(ledger_.pending, points);
  ledger_.pending = detail::select_rows(
      ledger_.pending,
      detail::rows_where(distances.size(), [&](Index row) { return distances[row] > 0; }));
}

BQUAD_INLINE Standing BasicPlanner::standing_of(double value, const Interval& interval,
                                                const std::vector<Warning>& warnings) const {
  // These say that the interval may be wrong for want of runs. More runs would not lift the others.
  const auto unsettles = [](const Warning& warning) {
    constexpr std::array codes{"constant_values", "few_points", "not_settled", "one_slope",
                               "beyond_rows"};
    return std::count(codes.begin(), codes.end(), warning.code) > 0;
  };
  return {value, interval, std::ranges::none_of(warnings, unsettles) && has_explored()};
}

}  // namespace bquad
