#pragma once

// The probability that a function passes a threshold, from runs that are chosen to narrow it.

#include <bquad/active/evaluations.hpp>
#include <bquad/active/ledger.hpp>
#include <bquad/analysis/quantity.hpp>
#include <bquad/core/threads.hpp>
#include <bquad/kernels/radial.hpp>
#include <bquad/operators/automatic.hpp>
#include <cstdint>
#include <memory>

namespace bquad {

/// A quantity, with every evaluation behind it, the `known` ones first, and why there are no more.
struct ActiveQuantity : Quantity, Evaluations {
  Stop stopped = Stop::max_evaluations;
};

/// The values strictly below a threshold, or strictly above it.
enum class ThresholdSide : std::uint8_t { below, above };

/// The options of `ProbabilityPlanner`.
struct ProbabilityOptions {
  /// Scrambles the points and the sampling. Keep it the same to resume a design.
  std::uint64_t seed = 0;
};

namespace detail {

class LimitState;
class StandardMeasure;

ActiveQuantity find_probability(const Function& f, ThresholdSide side, double threshold,
                                const AnyMeasure& measure, const ActiveOptions& options);

}  // namespace detail

/// Chooses points near a threshold, for a function that runs elsewhere. It is used as a `Planner`
/// is, and what it proposes depends only on what it has been told and has proposed.
class ProbabilityPlanner {
 public:
  /// Throws `std::invalid_argument` unless the threshold is finite, and `Unsupported` unless the
  /// measure's mass is 1.
  template <Measure M>
  ProbabilityPlanner(ThresholdSide side, double threshold, const M& measure,
                     const ProbabilityOptions& options = {})
      : ProbabilityPlanner(side, threshold, detail::erase_measure(measure), options) {
    Automatic::check<Rbf, M>();
  }

  /// For the library's use.
  ProbabilityPlanner(ThresholdSide side, double threshold, detail::AnyMeasure measure,
                     const ProbabilityOptions& options);

  /// The next points, one in each row. Until they are told, later proposals keep away from them.
  /// No point is proposed twice, so a finite measure may give fewer than `count`, and after that it
  /// throws `MeasureUsedUp`. Throws `std::invalid_argument` unless `count` is from 1 to 2048.
  Matrix ask(Index count = 1);

  /// Notes points that are being evaluated, though this planner did not propose them.
  void expect(const detail::Points& x);

  /// Takes a value for each row of x. If the sizes are wrong or a number is not finite, it throws
  /// `std::invalid_argument` and takes none of them.
  void tell(const detail::Points& x, const detail::ConstBlock& y);

  /// Notes points at which the function gave no value. `ask` keeps away from them, and the estimate
  /// warns of them.
  void tell_failed(const detail::Points& x);

  /// The probability. Throws `std::invalid_argument` until it has been told d + 2 values, for d
  /// inputs.
  [[nodiscard]] Quantity estimate() const;

  /// Whether it has looked for other ways of failing, as far out as they would matter. Until then,
  /// a narrow interval is no reason to stop.
  [[nodiscard]] bool has_probed() const;

  /// The points and the values that it has been told, in order.
  [[nodiscard]] const Matrix& x() const { return ledger_.x; }
  [[nodiscard]] const Vector& y() const { return ledger_.y; }

 private:
  /// Negative where a value is past the threshold.
  [[nodiscard]] Vector margins_of(const Vector& values) const;

  ThresholdSide side_;
  double threshold_;
  std::uint64_t seed_;
  detail::Ledger ledger_;
  std::shared_ptr<const detail::StandardMeasure> measure_;
  detail::Lazy<std::shared_ptr<const detail::LimitState>> limit_;
};

/// The probability that f is strictly below the threshold, at points that the library chooses. It
/// reaches probabilities far smaller than one over the number of evaluations; docs/rare-failures.md
/// says what can be missed. It throws as `integrate(f, measure)` does.
template <detail::Integrand F, Measure M>
ActiveQuantity probability_below(F&& f, double threshold, const M& measure,
                                 const ActiveOptions& options = {}) {
  Automatic::check<Rbf, M>();
  return detail::find_probability([&](const Vector& x) -> double { return f(x); },
                                  ThresholdSide::below, threshold, detail::erase_measure(measure),
                                  options);
}

/// The same for a value strictly above the threshold.
template <detail::Integrand F, Measure M>
ActiveQuantity probability_above(F&& f, double threshold, const M& measure,
                                 const ActiveOptions& options = {}) {
  Automatic::check<Rbf, M>();
  return detail::find_probability([&](const Vector& x) -> double { return f(x); },
                                  ThresholdSide::above, threshold, detail::erase_measure(measure),
                                  options);
}

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/active/probability.ipp>
#endif
