#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/functions/difference.hpp>
#include <bquad/core/columns.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <cmath>

namespace bquad::detail {

inline bool have_comparable_densities(const AnyMeasure& a, const AnyMeasure& b) {
  const auto has_atoms = [](const AnyMeasure& measure, Index axis) {
    return measure.factors() && local_law(measure.marginals[axis]).has_atoms();
  };
  bool comparable =
      a.density && b.density && a.has_normalised_density() && b.has_normalised_density();
  for (Index axis = 0; comparable && axis < a.dimension; ++axis) {
    comparable = has_atoms(a, axis) == has_atoms(b, axis);
  }
  return comparable;
}

/// Points of both measures, whose weights sum any function to the difference of its means. If the
/// densities are known, they are small wherever the two agree.
inline WeightedPoints contrast_points(const Scenario& a, const Scenario& b) {
  const auto of_a = a.points_for_law(tuning::shared_draw_points);
  const auto of_b = b.points_for_law(tuning::shared_draw_points);
  WeightedPoints both{stack_rows(of_a->points, of_b->points), join(of_a->weights, -of_b->weights)};
  if (have_comparable_densities(a.measure(), b.measure())) {
    const Vector weights = tabulate(both.weights.size(), [&](Index row) {
      const Vector point = copy_of_row(both.points, row);
      const double first = a.measure().density(point);
      const double second = b.measure().density(point);
      return std::abs(both.weights[row]) * (first - second) / (first + second);
    });
    if (all_finite(weights)) {
      both.weights = weights;
    }
  }
  return both;
}

/// By the draws, and at least what the held-out errors would leave if they were independent.
inline double contrast_sd(const FittedFunction& a, const FittedFunction& b) {
  const WeightedPoints both = contrast_points(a.scenario(), b.scenario());
  const double scale = a.table().data.scale;
  const Vector means = a.predicted_mean(both.points);
  // An error that is the same everywhere must cancel exactly.
  const double imbalance = both.weights.sum() / static_cast<double>(means.size());
  constexpr Index pairs = 2 * tuning::draw_pairs;
  const Draws draws = a.sample(both.points, {a.settings().fit.seed, 0, pairs, 0});
  const double squares = sum_of(2 * pairs, [&](Index number) {
    const Vector drawn = draws(number);
    return square(sum_of(means.size(), [&](Index row) {
      return (both.weights[row] - imbalance) * (drawn[row] - means[row]) / scale;
    }));
  });
  const double by_rows =
      !have_comparable_densities(a.measure(), b.measure())
          ? 0
          : a.fit().leave_one_out_rmse * both.weights.norm() *
                std::sqrt(static_cast<double>(means.size()) / static_cast<double>(a.row_count()));
  return scale * few_rows_factor(a.table().data) *
         std::max(std::sqrt(squares / (2 * pairs)), by_rows);
}

BQUAD_INLINE Estimate mean_difference(const FittedFunction& a, const FittedFunction& b,
                                      bool with_scatter) {
  require_probability_measure("difference", a.measure());
  require_probability_measure("difference", b.measure());
  const Estimate of_a = a.integral(with_scatter);
  const Estimate of_b = b.integral(with_scatter);
  Estimate estimate = of_a;
  estimate.mean -= of_b.mean;
  estimate.numerical_error = std::hypot(of_a.numerical_error, of_b.numerical_error);
  estimate.model_sd = contrast_sd(a, b);
  estimate.degrees_of_freedom = std::min(of_a.degrees_of_freedom, of_b.degrees_of_freedom);
  estimate.bounds = {of_a.bounds.lower - of_b.bounds.upper, of_a.bounds.upper - of_b.bounds.lower};
  warn_all(estimate.warnings, of_b.warnings);

  // Integrals that were sampled err together too, if their points come from the same numbers.
  if (estimate.numerical_error > estimate.model_sd && !a.measure().samples &&
      !b.measure().samples && a.measure().from_unit_cube && b.measure().from_unit_cube) {
    const Index count = a.affordable_points(2);
    const auto set = a.scenario().points(count);
    const SampledMean paired = sampled_mean(
        mean_in_parallel(a, set->points) - mean_in_parallel(a, b.scenario().points(count)->points),
        set->weights, a.measure());
    if (const double scale = a.table().data.scale; scale * paired.sd < estimate.numerical_error) {
      estimate.mean = scale * paired.mean;
      estimate.numerical_error = scale * paired.sd;
    }
  }
  // Whatever their correlation, the sd of a difference lies between that of the sds and their sum.
  estimate.sd = std::clamp(std::hypot(estimate.model_sd, estimate.numerical_error),
                           std::abs(of_a.sd - of_b.sd), of_a.sd + of_b.sd);
  return estimate;
}

}  // namespace bquad::detail
