#pragma once

#include <algorithm>
#include <bquad/active/run.hpp>
#include <bquad/core/numbers.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/measures/any_measure.hpp>
#include <cmath>
#include <exception>

namespace bquad::detail {

BQUAD_INLINE Run::Run(Function f, const ActiveOptions& options, Index dimension,
                      const RunNeeds& needs)
    : f_(std::move(f)),
      options_(options),
      record_(options.known),
      allows_minus_infinity_(needs.allows_minus_infinity),
      budget_(options.max_evaluations.value_or(std::max(needs.usual, needs.fewest))) {
  require_non_negative("absolute_tolerance", options.absolute_tolerance);
  require_non_negative("relative_tolerance", options.relative_tolerance);
  require(record_.x.rows() == record_.y.size(), "known has ", record_.x.rows(), " points and ",
          record_.y.size(), " values, but needs one value for each");
  if (size() > 0) {
    require_points("known.x", record_.x, dimension);
    require_all_finite("known.y",
                       allows_minus_infinity_
                           ? Vector((record_.y.array() == -infinity).select(0, record_.y))
                           : record_.y);
  }
  const Index least = std::max(needs.fewest - size(), Index{0});
  require(budget_ >= least, "max_evaluations is ", budget_, ", but ", dimension,
          " inputs need at least ", least);
}

BQUAD_INLINE bool Run::has_tolerance() const {
  return options_.absolute_tolerance > 0 || options_.relative_tolerance > 0;
}

BQUAD_INLINE void Run::evaluate(const std::function<Matrix()>& ask) {
  Matrix points;
  try {
    points = ask();
  } catch (const MeasureUsedUp&) {
    stopped_ = Stop::measure_used_up;
  }
  for (Index row = 0; row < points.rows(); ++row) {
    evaluate_at(points.row(row).transpose());
  }
}

BQUAD_INLINE void Run::evaluate_at(const Vector& point) {
  if (stopped_ ||
      (options_.progress && !options_.progress("evaluating", static_cast<double>(calls_) /
                                                                 static_cast<double>(budget_)))) {
    stopped_ = Stop::cancelled;
    return;
  }
  ++calls_;
  current_ = point;
  const double value = f_(point);
  require(is_finite(value) || (allows_minus_infinity_ && value == -infinity), "it returned ",
          value);
  current_.resize(0);
  record_ = {stack_rows(record_.x, point.transpose()), join(record_.y, Vector::Constant(1, value))};
}

BQUAD_INLINE void Run::check_tolerance(const Estimate& estimate) {
  const double half_width = estimate.interval(0.95).upper - estimate.mean;
  const double relative = options_.relative_tolerance * std::abs(estimate.mean);
  const double allowed = std::max(options_.absolute_tolerance, relative);
  const bool informative =
      std::none_of(estimate.warnings.begin(), estimate.warnings.end(),
                   [](const Warning& warning) { return warning.code == "constant_values"; });
  if (!stopped_ && informative && allowed > 0 && half_width <= allowed &&
      std::abs(estimate.mean - previous_mean_) <= 2 * allowed) {
    stopped_ = half_width <= options_.absolute_tolerance ? Stop::absolute_tolerance
                                                         : Stop::relative_tolerance;
  }
  previous_mean_ = informative && half_width <= 10 * allowed ? estimate.mean : infinity;
}

BQUAD_INLINE ActiveEstimate Run::guarded(const std::function<Estimate()>& body) {
  try {
    ActiveEstimate result{body(), record_, stopped_.value_or(Stop::max_evaluations)};
    if (has_tolerance() && result.stopped == Stop::max_evaluations) {
      warn(result.warnings, {"tolerance_missed",
                             "The evaluations ran out before the tolerance was confirmed. Pass "
                             "these as known, and run more."});
    }
    if (result.stopped == Stop::measure_used_up) {
      warn(result.warnings, {"measure_used_up",
                             "Every point of the measure has been evaluated once, so the run "
                             "ended early. If the function is noisy, that is too few."});
    }
    return result;
  } catch (const std::exception& error) {
    std::throw_with_nested(failure(error.what()));
  } catch (...) {
    std::throw_with_nested(failure("it threw something that is no std::exception"));
  }
}

BQUAD_INLINE EvaluationError Run::failure(const std::string& cause) const {
  const std::string event =
      current_.size() > 0 ? "the function failed at " + point_text(current_)
                          : (stopped_ == Stop::cancelled ? "cancelled too early for an estimate"
                                                         : "no estimate could be made");
  return {text(event, ": ", cause, ". The ", size(),
               " evaluations so far are in this error's evaluations()"),
          record_};
}

}  // namespace bquad::detail
