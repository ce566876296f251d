#pragma once

// Calling the user's function without ever losing a value.

#include <algorithm>
#include <bquad/active/evaluations.hpp>
#include <bquad/active/ledger.hpp>
#include <functional>
#include <optional>
#include <string>

namespace bquad::detail {

/// What a search asks of a run.
struct RunNeeds {
  Index fewest = 0;
  /// The budget, unless the options give one.
  Index usual = 100;
  bool allows_minus_infinity = false;
};

/// The budget, the record of evaluations, and the rule for stopping.
class Run {
 public:
  Run(Function f, const ActiveOptions& options, Index dimension, const RunNeeds& needs);

  [[nodiscard]] Index size() const { return record_.y.size(); }
  [[nodiscard]] Index remaining() const { return stopped_ ? 0 : budget_ - calls_; }
  [[nodiscard]] bool has_tolerance() const;

  /// Evaluates the planner's points, `batch()` at a time, until the run ends. If there is a
  /// tolerance, `review` follows each batch, and may call `check_tolerance`.
  template <class AnyPlanner>
  void follow(AnyPlanner& planner, const std::function<Index()>& batch,
              const std::function<void()>& review) {
    while (true) {
      if (const Index fresh = size() - planner.y().size(); fresh > 0) {
        planner.tell(record_.x.bottomRows(fresh), record_.y.tail(fresh));
        if (has_tolerance()) {
          review();
        }
      }
      if (remaining() == 0) {
        return;
      }
      evaluate([&] { return planner.ask(std::min({batch(), remaining(), most_batch})); });
    }
  }

  /// An interval that is narrow by luck must not end the run, so it has to follow an estimate that
  /// agrees with it and was nearly narrow enough.
  void check_tolerance(const Estimate& estimate);

  /// Runs `body`. Whatever goes wrong, the evaluations go with the error.
  ActiveEstimate guarded(const std::function<Estimate()>& body);

 private:
  /// Evaluates the points that `ask` gives, unless the run is cancelled or the measure is used up.
  void evaluate(const std::function<Matrix()>& ask);
  void evaluate_at(const Vector& point);
  [[nodiscard]] EvaluationError failure(const std::string& cause) const;

  Function f_;
  const ActiveOptions& options_;
  Evaluations record_;
  bool allows_minus_infinity_;
  Index budget_;
  Index calls_ = 0;
  Vector current_;  // the point being evaluated
  std::optional<Stop> stopped_;
  double previous_mean_ = infinity;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/run.ipp>
#endif
