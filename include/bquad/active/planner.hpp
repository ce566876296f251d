#pragma once

#include <bquad/active/evaluations.hpp>
#include <bquad/active/ledger.hpp>
#include <bquad/fit.hpp>
#include <bquad/models/solution.hpp>
#include <cstdint>
#include <memory>
#include <optional>

namespace bquad {
namespace detail {

/// The Sobol points that come before any choice by a model.
Index first_design_size(Index dimension);

}  // namespace detail

/// The options of `Planner`.
struct PlannerOptions {
  /// The variance of the noise in each value, in the squared units of y. Fitted if not given.
  std::optional<double> noise_variance{};
  /// Scrambles the points and seeds the fit. Keep it the same to resume a design.
  std::uint64_t seed = 0;
};

/// Chooses points for a function that runs elsewhere: `ask` for points, evaluate them, and `tell`
/// the values. What it proposes depends only on what it has been told and has proposed, so another
/// planner that is told the same carries on where this one left off.
class Planner {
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

  /// The next points, one in each row: Sobol points until the values show a smooth function, and
  /// then those that most lower the integral's variance. Until they are told, later proposals keep
  /// away from them. No point is proposed twice, so a finite measure may give fewer than `count`,
  /// and after that it throws `MeasureUsedUp`; only a positive `noise_variance` lets it go on with
  /// repeats. Throws `std::invalid_argument` if `count` is below 1.
  Matrix ask(Index count = 1);

  /// Notes points that are being evaluated, though this planner did not propose them, so that `ask`
  /// keeps away from them too.
  void expect(const detail::Points& x);

  /// Takes a value for each row of x, at any points. If the sizes are wrong or a number is not
  /// finite, it throws `std::invalid_argument` and takes none of them.
  void tell(const detail::Points& x, const detail::ConstBlock& y);

  /// Notes points at which the function gave no value. `ask` keeps away from them and never
  /// proposes them again, and the estimate warns of them.
  void tell_failed(const detail::Points& x);

  /// The same as `integrate(x(), y(), measure)`. Throws `std::invalid_argument` until it has been
  /// told at least 2 points.
  [[nodiscard]] Estimate estimate() const;

  /// The model behind `estimate()`, for predictions: the same as `fit(x(), y(), measure)`. It is
  /// fitted at most once after each `tell`, and throws as `estimate()` does.
  [[nodiscard]] Surrogate surrogate() const;

  /// The points and the values that it has been told, in order.
  [[nodiscard]] const Matrix& x() const { return ledger_.x; }
  [[nodiscard]] const Vector& y() const { return ledger_.y; }

 private:
  void refit_when_needed();

  detail::AnyMeasure measure_;
  IntegrateOptions options_;
  bool is_noisy_ = false;
  detail::Ledger ledger_;
  detail::Lazy<std::optional<Surrogate>> surrogate_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/active/planner.ipp>
#endif
