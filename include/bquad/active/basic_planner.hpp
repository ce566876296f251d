#pragma once

// The one planner: a ledger of runs, and the rule for stopping. Each goal derives from it, with a
// strategy that proposes points and gives the estimate.

#include <bquad/active/evaluations.hpp>
#include <bquad/measures/any_measure.hpp>

namespace bquad {

/// A planner's answer so far, with its 95% interval.
struct Standing {
  double value = 0;
  Interval interval;
  /// Whether a narrow interval could be a reason to stop.
  bool is_settled = false;
};

/// The rule by which a tolerance ends a run, for the library's calls and for a loop of your own.
class StoppingRule {
 public:
  /// As in `ActiveOptions`. Throws `std::invalid_argument` if either is negative or not finite.
  StoppingRule(double absolute_tolerance, double relative_tolerance);

  [[nodiscard]] bool has_tolerance() const { return absolute_ > 0 || relative_ > 0; }

  /// Whether there are enough new runs for another review, since the last at `reviewed` runs.
  [[nodiscard]] static bool is_due(Index runs, Index reviewed);

  /// The tolerance that is met, if any. An interval can be narrow by luck, so the standing before
  /// must agree with this one, and must have been nearly narrow enough.
  std::optional<Stop> review(const Standing& standing);

 private:
  double absolute_;
  double relative_;
  std::optional<double> previous_;
};

namespace detail {

/// What a planner has been told, and the points that it is waiting for, in the user's coordinates.
struct Ledger : Evaluations {
  Matrix failed;
  Matrix pending;

  /// The points told, failed and pending.
  [[nodiscard]] Matrix taken() const;
};

/// The values that a planner takes besides finite ones. NaN is one output's, beside others.
enum class AlsoTakes : std::uint8_t { nothing, minus_infinity, nan };

void require_batch(Index count);

/// The runs to which a model was last refitted: `first`, and then more by one part in `growth`. It
/// follows from their number alone, so that a planner need keep no state but its ledger.
Index refitted_runs(Index runs, Index first, Index growth);

}  // namespace detail

/// What `Planner`, `ProbabilityPlanner` and `EvidencePlanner` share: `ask` for points, evaluate
/// them elsewhere, and `tell` the values.
class BasicPlanner {
 public:
  virtual ~BasicPlanner() = default;

  /// The next points, one in each row. Until they are told, later proposals keep away from them.
  /// No point is proposed twice, so a finite measure may give fewer than `count`, and after that it
  /// throws `MeasureUsedUp`. Throws `std::invalid_argument` if `count` is below 1, or above 2048
  /// for a probability or the evidence.
  Matrix ask(Index count = 1);

  /// Notes points that are being evaluated, though this planner did not propose them.
  void expect(const detail::Points& x);

  /// Takes a row of y for each row of x, at any points. If the sizes are wrong or a number is not
  /// allowed, it throws `std::invalid_argument` and takes none of them.
  void tell(const detail::Points& x, const detail::ConstBlock& y);

  /// Notes points at which the function gave no value. `ask` keeps away from them, and the estimate
  /// warns of them.
  void tell_failed(const detail::Points& x);

  /// For a `StoppingRule`. Nothing while there are too few values.
  [[nodiscard]] virtual std::optional<Standing> standing() const = 0;

  /// Whether it has looked widely enough for a standing to be settled. It costs less than one.
  [[nodiscard]] virtual bool has_explored() const = 0;

  /// The points and the values that it has been told, in order.
  [[nodiscard]] const Evaluations& evaluations() const { return ledger_; }
  [[nodiscard]] const Matrix& x() const { return ledger_.x; }
  [[nodiscard]] const Vector& y() const { return ledger_.y; }

  /// For the library's use: the first of a run's values that `tell` would refuse.
  [[nodiscard]] std::optional<double> refused(const Vector& values) const;

  /// For the library's use: whether a point is so unlikely that the function need have no value
  /// there.
  [[nodiscard]] virtual bool is_remote(const Vector& /*point*/) const { return false; }

 protected:
  BasicPlanner(detail::AnyMeasure measure, std::uint64_t seed, Index outputs = 1,
               detail::AlsoTakes also_takes = detail::AlsoTakes::nothing);
  BasicPlanner(const BasicPlanner&) = default;
  BasicPlanner& operator=(const BasicPlanner&) = default;

  /// The points that the strategy wants. `ask` moves those that are taken, unless they may repeat.
  virtual Matrix propose(Index count) = 0;
  [[nodiscard]] virtual bool may_repeat(const Matrix& /*points*/) const { return false; }

  /// The ledger has gained so many runs with values, or else so many failed ones.
  virtual void learn(Index told, Index failed) = 0;

  [[nodiscard]] Standing standing_of(double value, const Interval& interval,
                                     const std::vector<Warning>& warnings) const;

  [[nodiscard]] const detail::Ledger& ledger() const { return ledger_; }
  [[nodiscard]] const detail::AnyMeasure& measure() const { return *measure_; }
  [[nodiscard]] std::uint64_t seed() const { return seed_; }

 private:
  void finish(const Matrix& points);

  std::shared_ptr<const detail::AnyMeasure> measure_;
  std::uint64_t seed_;
  detail::AlsoTakes also_takes_;
  detail::Ledger ledger_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/active/basic_planner.ipp>
#endif
