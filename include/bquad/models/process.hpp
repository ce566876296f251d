#pragma once

// What the default model needs of a fitted function, whichever solver found it.

#include <bquad/measures/any_measure.hpp>
#include <bquad/models/exact_gp.hpp>
#include <optional>
#include <vector>

namespace bquad::detail {

/// An integral, with its derivative in each of the values that the process was fitted to, and then
/// in any slopes.
struct Quadrature {
  Estimate estimate;
  Vector weights;
};

/// Sets of rows, each to be held out at once.
using RowGroups = std::vector<std::vector<Index>>;

/// A posterior over functions, in the standardised units of its observations.
class Process {
 public:
  Process() = default;
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  virtual ~Process() = default;

  [[nodiscard]] virtual const Observations& data() const = 0;

  /// An estimate with everything but the integral: the names, the fit and its warnings.
  [[nodiscard]] virtual Estimate summary() const = 0;

  /// The mean alone, which costs far less than the sd.
  [[nodiscard]] virtual Vector mean_at(const Points& x) const = 0;

  /// The terms that it sums at a point. A kernel has one for each input of each row.
  [[nodiscard]] virtual double mean_terms() const { return static_cast<double>(data().x.size()); }

  [[nodiscard]] virtual Prediction predict(const Points& x) const = 0;

  /// Draws of the function less its mean, jointly at these points, with a column for each.
  [[nodiscard]] virtual Matrix deviations(const Points& x, Index count, Random& random) const = 0;

  /// The variance of residuals that `predict` leaves out as noise, though they may be misfit.
  [[nodiscard]] virtual double unexplained_variance() const { return 0; }

  [[nodiscard]] virtual Prediction leave_one_out() const = 0;

  /// Over the measure that the process was made for.
  [[nodiscard]] virtual Quadrature integral() const = 0;

  /// Nothing, if the solver has no better way than `weighted_sum`.
  [[nodiscard]] virtual std::optional<Quadrature> integral_over(const AnyMeasure& /*other*/) const {
    return std::nullopt;
  }

  /// Those of the mean, as `Trend::variance_shares` gives them.
  [[nodiscard]] virtual Matrix variance_shares() const { return {}; }

  /// The integral over a discrete measure.
  [[nodiscard]] virtual IntegralPosterior weighted_sum(const WeightedPoints& set) const = 0;

  /// How far an integral with these weights moves when each group is held out: infinite if the
  /// other rows do not determine it, and 0 if the solver cannot tell.
  [[nodiscard]] virtual Vector held_out_shifts(const Vector& /*weights*/,
                                               const RowGroups& groups) const {
    return Vector::Zero(std::ssize(groups));
  }

  /// Null unless the process is an exact Gaussian one.
  [[nodiscard]] virtual const ExactGp* exact() const { return nullptr; }
};

}  // namespace bquad::detail
