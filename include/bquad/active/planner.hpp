#pragma once

#include <bquad/active/basic_planner.hpp>
#include <bquad/fit.hpp>
#include <bquad/models/solution.hpp>

namespace bquad {

/// The options of `Planner`.
struct PlannerOptions {
  /// The variance of the noise in each value, in the squared units of y. Fitted if not given.
  std::optional<double> noise_variance{};
  /// Scrambles the points and seeds the fit. Keep it the same to resume a design.
  std::uint64_t seed = 0;
};

/// Chooses points for an integral: Sobol points until the values show a smooth function, and then
/// those that most lower the integral's variance. What it proposes depends only on what it has been
/// told and has proposed, so another planner that is told the same carries on where this one left
/// off. A positive `noise_variance` lets it repeat the points of a finite measure.
class Planner : public BasicPlanner {
 public:
  /// Plans for the integral over `measure`. Throws `std::invalid_argument` if the noise variance is
  /// negative or not finite.
  template <Measure M>
  explicit Planner(const M& measure, const PlannerOptions& options = {})
      : Planner(detail::erase_measure(measure), options) {
    Automatic::check<Rbf, M>();
  }

  /// For the library's use.
  Planner(detail::AnyMeasure measure, const PlannerOptions& options);

  /// The same as `integrate(x(), y(), measure)`. Throws `std::invalid_argument` until it has been
  /// told at least 2 points.
  [[nodiscard]] Estimate estimate() const;

  /// The model behind `estimate()`, for predictions: the same as `fit(x(), y(), measure)`. It is
  /// fitted at most once after each `tell`, and throws as `estimate()` does.
  [[nodiscard]] Surrogate surrogate() const;

  [[nodiscard]] BQUAD_INLINE std::optional<Standing> standing() const override;
  [[nodiscard]] BQUAD_INLINE bool has_explored() const override;

 private:
  using Fit = detail::Lazy<std::optional<Surrogate>>;

  BQUAD_INLINE Matrix propose(Index count) override;
  [[nodiscard]] BQUAD_INLINE bool may_repeat(const Matrix& points) const override;
  BQUAD_INLINE void learn(Index told, Index failed) override;

  std::optional<double> noise_variance_;
  Fit latest_;
  Fit refitted_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/active/planner.ipp>
#endif
