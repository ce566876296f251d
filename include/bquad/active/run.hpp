#pragma once

// The one loop that calls the user's function, and never loses a value.

#include <bquad/active/basic_planner.hpp>
#include <bquad/core/shared.hpp>

namespace bquad::detail {

/// How many runs there are to be, and how they are asked for.
struct Schedule {
  /// Checks the budget of the options, which is `usual` unless they give one.
  Schedule(const ActiveOptions& options, Index dimension, Index fewest, Index usual = 100);

  Index budget;
  /// The points to ask for at once, after so many runs.
  Closure<Index(Index)> batch = [](Index) { return 1; };
};

/// Tells the planner of the known runs, evaluates its points until the budget or a tolerance is
/// reached, and calls `finish`. Whatever goes wrong, the evaluations go with the error.
Stop follow(BasicPlanner& planner, const Function& f, const ActiveOptions& options,
            const Schedule& schedule, FunctionRef<void()> finish);

void warn_of_stop(Stop stopped, const ActiveOptions& options, std::vector<Warning>& warnings);

/// The same, for the result that `estimate` returns.
template <class Estimator>
auto run_planner(BasicPlanner& planner, const Function& f, const ActiveOptions& options,
                 const Schedule& schedule, Estimator estimate) {
  decltype(estimate()) result;
  const Stop stopped = follow(planner, f, options, schedule, [&] { result = estimate(); });
  static_cast<Evaluations&>(result) = planner.evaluations();
  result.stopped = stopped;
  warn_of_stop(stopped, options, result.warnings);
  return result;
}

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/run.ipp>
#endif
