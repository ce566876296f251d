#pragma once

// Calling the user's function without ever losing a value.

#include <bquad/active/evaluations.hpp>
#include <functional>
#include <optional>
#include <string>

namespace bquad::detail {

/// The budget, the record of evaluations, and the rule for stopping.
class Run {
 public:
  Run(Function f, const ActiveOptions& options, Index dimension, Index fewest,
      bool allows_minus_infinity);

  [[nodiscard]] const Evaluations& record() const { return record_; }
  [[nodiscard]] Index size() const { return record_.y.size(); }
  [[nodiscard]] Index remaining() const { return stopped_ ? 0 : options_.max_evaluations - calls_; }
  [[nodiscard]] bool has_tolerance() const;

  /// Evaluates the points that `ask` gives, unless the run is cancelled or the measure is used up.
  void evaluate(const std::function<Matrix()>& ask);

  /// An interval that is narrow by luck must not end the run, so it has to follow an estimate that
  /// agrees with it and was nearly narrow enough.
  void check_tolerance(const Estimate& estimate);

  /// Runs `body`. Whatever goes wrong, the evaluations go with the error.
  ActiveEstimate guarded(const std::function<Estimate()>& body);

 private:
  void evaluate_at(const Vector& point);
  [[nodiscard]] EvaluationError failure(const std::string& cause) const;

  Function f_;
  const ActiveOptions& options_;
  Evaluations record_;
  bool allows_minus_infinity_;
  Index calls_ = 0;
  Vector current_;  // the point being evaluated
  std::optional<Stop> stopped_;
  double previous_mean_ = infinity;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/run.ipp>
#endif
