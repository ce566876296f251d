#pragma once

// The probability that a function passes a limit, from runs that are chosen to narrow it.

#include <bquad/active/basic_planner.hpp>
#include <bquad/analysis/quantity.hpp>
#include <bquad/core/threads.hpp>
#include <bquad/kernels/radial.hpp>
#include <bquad/operators/automatic.hpp>

namespace bquad {

/// A quantity, with every evaluation behind it, the `known` ones first, and why there are no more.
struct ActiveQuantity : Quantity, Evaluations {
  Stop stopped = Stop::max_evaluations;
  /// For each output, the probability that it is outside its own limits.
  std::vector<Quantity> limits{};
};

/// The values strictly below a threshold, or strictly above it.
enum class ThresholdSide : std::uint8_t { below, above };

/// The options of `ProbabilityPlanner`.
struct ProbabilityOptions {
  /// Scrambles the points and the sampling. Keep it the same to resume a design.
  std::uint64_t seed = 0;
};

namespace detail {

class LimitSearch;

/// Checked limits, with an entry for each output.
Box limits_of(const Numbers& lower, const Numbers& upper);
Box limits_of(ThresholdSide side, double threshold);

ActiveQuantity find_probability(const Function& f, const Box& limits, const AnyMeasure& measure,
                                const ActiveOptions& options);

}  // namespace detail

/// Chooses points near the limits of one output or of several. What it proposes and estimates
/// depends only on what it has been told and has proposed.
class ProbabilityPlanner : public BasicPlanner {
 public:
  /// For the probability of passing a threshold. Throws `std::invalid_argument` unless that is
  /// finite, and `Unsupported` unless the measure's mass is 1.
  template <Measure M>
  ProbabilityPlanner(ThresholdSide side, double threshold, const M& measure,
                     const ProbabilityOptions& options = {})
      : ProbabilityPlanner(detail::limits_of(side, threshold), detail::erase_measure(measure),
                           options) {
    Automatic::check<Rbf, M>();
  }

  /// For the probability of `probability_outside`, which describes the limits. `tell` then takes a
  /// column for each output, with NaN where a run gave only the others.
  template <Measure M>
  ProbabilityPlanner(const Numbers& lower, const Numbers& upper, const M& measure,
                     const ProbabilityOptions& options = {})
      : ProbabilityPlanner(detail::limits_of(lower, upper), detail::erase_measure(measure),
                           options) {
    Automatic::check<Rbf, M>();
  }

  /// For the library's use.
  ProbabilityPlanner(const Box& limits, detail::AnyMeasure measure,
                     const ProbabilityOptions& options);

  /// Whether it has been told d + 2 values of each output that has a limit, for d inputs.
  [[nodiscard]] bool can_estimate() const;

  /// The probability. Throws `std::invalid_argument` unless it `can_estimate`.
  [[nodiscard]] Quantity estimate() const;

  /// For each output, the probability that it is outside its own limits. It throws likewise.
  [[nodiscard]] std::vector<Quantity> limits() const;

  /// Whether it has looked for other ways of failing, as far out as they would matter. Until then,
  /// a narrow interval is no reason to stop.
  [[nodiscard]] bool has_probed() const;

  [[nodiscard]] BQUAD_INLINE std::optional<Standing> standing() const override;
  [[nodiscard]] bool has_explored() const override { return has_probed(); }
  [[nodiscard]] BQUAD_INLINE bool is_remote(const Vector& point) const override;

 private:
  BQUAD_INLINE Matrix propose(Index count) override;
  BQUAD_INLINE void learn(Index told, Index failed) override;

  std::shared_ptr<const detail::LimitSearch> search_;
};

/// The probability that f is strictly below the threshold, at points that the library chooses. It
/// reaches probabilities far smaller than one over the number of evaluations; docs/rare-failures.md
/// says what can be missed. It throws as `integrate(f, measure)` does.
template <detail::Integrand F, Measure M>
ActiveQuantity probability_below(F&& f, double threshold, const M& measure,
                                 const ActiveOptions& options = {}) {
  Automatic::check<Rbf, M>();
  return detail::find_probability(detail::one_output(f),
                                  detail::limits_of(ThresholdSide::below, threshold),
                                  detail::erase_measure(measure), options);
}

/// The same for a value strictly above the threshold.
template <detail::Integrand F, Measure M>
ActiveQuantity probability_above(F&& f, double threshold, const M& measure,
                                 const ActiveOptions& options = {}) {
  Automatic::check<Rbf, M>();
  return detail::find_probability(detail::one_output(f),
                                  detail::limits_of(ThresholdSide::above, threshold),
                                  detail::erase_measure(measure), options);
}

/// The same for any output of f being strictly outside its limits. f returns a `Vector` or a
/// `std::vector`, in which NaN marks an output that is missing beside others. `lower` and `upper`
/// have an entry for each output, and may be infinite. Throws `std::invalid_argument` unless each
/// lower limit is below its upper one, and from 1 to 64 of the limits are finite.
template <class F, Measure M>
  requires std::convertible_to<std::invoke_result_t<F&, const Vector&>, Numbers>
ActiveQuantity probability_outside(F&& f, const Numbers& lower, const Numbers& upper,
                                   const M& measure, const ActiveOptions& options = {}) {
  Automatic::check<Rbf, M>();
  return detail::find_probability([&](const Vector& x) -> Vector { return Numbers(f(x)).values(); },
                                  detail::limits_of(lower, upper), detail::erase_measure(measure),
                                  options);
}

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/active/probability.ipp>
#endif
