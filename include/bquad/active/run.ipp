#pragma once

#include <algorithm>
#include <bquad/active/constants.hpp>
#include <bquad/active/run.hpp>
#include <bquad/core/columns.hpp>
#include <bquad/core/function_ref.hpp>
#include <exception>

namespace bquad::detail {

BQUAD_INLINE Schedule::Schedule(const ActiveOptions& options, Index dimension, Index fewest,
                                Index usual)
    : budget(options.max_evaluations.value_or(std::max(usual, fewest))) {
  const Index least = std::max(fewest - options.known.x.rows(), Index{0});
  require(budget >= least, "max_evaluations is ", budget, ", but ", dimension,
          " inputs need at least ", least);
}

inline void tell_known(BasicPlanner& planner, const Evaluations& known) {
  const Matrix values = planner.evaluations().outputs.cols() > 1 ? known.outputs : Matrix(known.y);
  require(known.x.rows() == values.rows(), "known has ", known.x.rows(), " points and ",
          values.rows(), " values, but needs one value for each");
  try {
    if (values.rows() > 0) {
      planner.tell(known.x, values);
    }
  } catch (const std::invalid_argument& error) {
    fail("known.", error.what());
  }
}

BQUAD_INLINE Stop follow(BasicPlanner& planner, const Function& f, const ActiveOptions& options,
                         const Schedule& schedule, FunctionRef<void()> finish) {
  StoppingRule rule(options.absolute_tolerance, options.relative_tolerance);
  tell_known(planner, options.known);
  std::optional<Stop> stopped;
  Vector current;  // the point being evaluated
  Index calls = 0;
  const auto evaluate = [&](const Matrix& points) {
    for (Index row = 0; row < points.rows(); ++row, ++calls) {
      const double done = static_cast<double>(calls) / static_cast<double>(schedule.budget);
      if (options.progress && !options.progress("evaluating", done)) {
        stopped = Stop::cancelled;
        return;
      }
      current = copy_of_row(points, row);
      const Vector values = f(current);
      const Index outputs = planner.evaluations().outputs.cols();
      require(values.size() == outputs, "it returned ", values.size(),
              " values, but the limits are for ", outputs);
      const std::optional<double> refused = planner.refused(values);
      require(!refused || planner.is_remote(current), "it returned ", refused.value_or(0));
      const Matrix point = transposed(std::exchange(current, {}));
      refused ? planner.tell_failed(point) : planner.tell(point, transposed(values));
    }
  };
  const auto failure = [&](const std::string& cause) {
    const std::string event =
        current.size() > 0 ? "the function failed at " + point_text(current)
                           : (stopped == Stop::cancelled ? "cancelled too early for an estimate"
                                                         : "no estimate could be made");
    const char* remedy = current.size() > 0 && planner.is_remote(current)
                             ? ". The search would go on if it returned NaN so far out"
                             : "";
    return EvaluationError(text(event, ": ", cause, remedy, ". The ", planner.x().rows(),
                                " evaluations so far are in this error's evaluations()"),
                           planner.evaluations());
  };
  const auto next_points = [&](Index count) {
    try {
      return planner.ask(count);
    } catch (const MeasureUsedUp&) {
      stopped = Stop::measure_used_up;
      return Matrix();
    }
  };
  try {
    for (Index reviewed = 0; !stopped;) {
      const Index runs = planner.x().rows();
      const Index left = schedule.budget - calls;
      if (rule.has_tolerance() && (left == 0 || StoppingRule::is_due(runs, reviewed)) &&
          planner.has_explored()) {
        reviewed = runs;
        stopped = rule.review(planner.standing().value_or(Standing()));
      }
      if (!stopped && left == 0) {
        stopped = Stop::max_evaluations;
      } else if (!stopped) {
        evaluate(next_points(std::min({schedule.batch(runs), left, planning::most_batch})));
      }
    }
    finish();
    return *stopped;
  } catch (const std::exception& error) {
    std::throw_with_nested(failure(error.what()));
  } catch (...) {
    std::throw_with_nested(failure("it threw something that is no std::exception"));
  }
}

BQUAD_INLINE void warn_of_stop(Stop stopped, const ActiveOptions& options,
                               std::vector<Warning>& warnings) {
  if (stopped == Stop::max_evaluations &&
      (options.absolute_tolerance > 0 || options.relative_tolerance > 0)) {
    warn(warnings, {"tolerance_missed",
                    "The evaluations ran out before the tolerance was confirmed. Pass these as "
                    "known, and run more."});
  }
  if (stopped == Stop::measure_used_up) {
    warn(warnings, {"measure_used_up",
                    "Every point of the measure has been evaluated once, so the run ended early. "
                    "If the function is noisy, that is too few."});
  }
}

}  // namespace bquad::detail
