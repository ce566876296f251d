#pragma once

// All that the questions need to know: a random function, the rows that it was learned from, and
// the scenario that it is asked in. One fit, one output of a curve and a derived output are each
// one.

#include <bquad/analysis/functions/scenario.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/draws.hpp>
#include <bquad/ensemble/fitted_model.hpp>
#include <memory>
#include <vector>

namespace bquad::detail {

class FittedFunction;
using SharedFunction = std::shared_ptr<const FittedFunction>;

/// Gives each of some draws, by its number, at the points that they were made for.
using Draws = Closure<Vector(Index)>;

class FittedFunction {
 public:
  FittedFunction() = default;
  FittedFunction(const FittedFunction&) = delete;
  FittedFunction& operator=(const FittedFunction&) = delete;
  virtual ~FittedFunction() = default;

  // The rows.

  [[nodiscard]] virtual const Matrix& x() const = 0;
  [[nodiscard]] virtual const Vector& y() const = 0;
  [[nodiscard]] virtual const Table& table() const = 0;
  [[nodiscard]] virtual const Settings& settings() const = 0;

  /// More than the table has, after a stream.
  [[nodiscard]] virtual Index row_count() const { return y().size(); }

  /// In the units of the table's `data`.
  [[nodiscard]] virtual const FitSummary& fit() const = 0;

  [[nodiscard]] virtual bool has_stated_noise() const = 0;

  /// Whether the rows lie as independent points of the scenario's measure would, or more evenly.
  [[nodiscard]] virtual bool is_fair_sample() const = 0;

  /// Null unless this is a fit of its own.
  [[nodiscard]] virtual const FittedModel* model() const { return nullptr; }

  /// And in its own scenario.
  [[nodiscard]] virtual bool is_own_fit() const { return false; }

  // The scenario.

  [[nodiscard]] virtual const Scenario& scenario() const = 0;
  [[nodiscard]] virtual SharedFunction in(SharedScenario other) const = 0;

  [[nodiscard]] const AnyMeasure& measure() const { return scenario().measure(); }
  [[nodiscard]] Index dimension() const { return x().cols(); }

  /// Scatter moves the mean of a nonlinear function of what was fitted.
  [[nodiscard]] virtual Estimate integral(bool with_scatter) const = 0;

  /// The integral's.
  [[nodiscard]] virtual std::vector<Warning> warnings() const = 0;

  // The function beneath any scatter, in the user's units.

  [[nodiscard]] virtual Vector predicted_mean(const Points& points) const = 0;
  [[nodiscard]] virtual Prediction predict(const Points& points) const = 0;

  /// These rows of the table's `data`, each as `predict` would give it from the others, with any
  /// noise.
  [[nodiscard]] virtual Prediction held_out(const std::vector<Index>& places) const = 0;

  [[nodiscard]] BQUAD_INLINE virtual Prediction leave_one_out() const;

  /// Draws about `predicted_mean`, in pairs that err in opposite directions. The outputs of one
  /// table keep their dependence, if they are asked the same.
  [[nodiscard]] virtual Draws sample(const Points& points, const DrawRequest& request) const = 0;

  /// What a prediction can be, and what the function can, which a plateau narrows further.
  [[nodiscard]] virtual Interval bounds() const { return settings().bounds; }
  [[nodiscard]] virtual Interval range() const { return bounds(); }

  // The same for statistics, in the units of the table's `data`, as `FunctionDraws` describes them.

  [[nodiscard]] BQUAD_INLINE virtual Vector mean_at(const Points& points) const;
  [[nodiscard]] BQUAD_INLINE virtual Matrix draw(Index batch, const Points& points,
                                                 Index stream) const;
  [[nodiscard]] virtual const Vector& weights() const = 0;
  [[nodiscard]] virtual const Vector& dissent_weights() const { return weights(); }
  [[nodiscard]] Index batches() const { return weights().size(); }
  [[nodiscard]] virtual Index affordable_points(Index evaluations) const = 0;
  [[nodiscard]] virtual Matrix mean_variance_shares() const { return {}; }
  [[nodiscard]] virtual const Plateau* plateau() const { return nullptr; }

  /// The mean over the points of each draw's error, with a column for each batch.
  [[nodiscard]] BQUAD_INLINE virtual Matrix mean_errors(const Points& points) const;

  /// If it costs far less at points that other questions or outputs share, how many its mean is
  /// asked at for the bulk of its distribution. Otherwise 0.
  [[nodiscard]] virtual Index shared_points() const { return 0; }

  /// As `draw`, but with no saving that would blur a far tail.
  [[nodiscard]] virtual Matrix draw_for_tail(Index batch, const Points& points) const {
    return draw(batch, points, 0);
  }

 private:
  [[nodiscard]] Vector standardised(Vector values) const;
};

/// The function on blocks of the points, side by side. Throws unless its values are finite.
Vector in_parallel(FunctionRef<Vector(const Points&)> function, const Points& x);

/// `FittedFunction::mean_at`, with the maps of the inputs in parallel too.
Vector mean_in_parallel(const FittedFunction& function, const Points& x);

/// Of a statistic on all the points, from its value on each part of them.
double sampling_sd(const Vector& parts);

/// The mean of some values at the scenario's points, and the sd that those points leave in it.
struct SampledMean {
  double mean;
  double sd;
};

SampledMean sampled_mean(const Vector& values, const Vector& weights, const AnyMeasure& measure);

/// How much more a model errs at new points than it says, since it was tuned to so few rows.
double few_rows_factor(const Observations& data);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/functions/fitted_function.ipp>
#endif
