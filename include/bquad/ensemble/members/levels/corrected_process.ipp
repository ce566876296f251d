#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/members/family.hpp>
#include <bquad/ensemble/members/levels/corrected_process.hpp>
#include <bquad/measures/samples.hpp>
#include <bquad/models/exact_process.hpp>
#include <bquad/models/solution.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

/// Of the values, up to a factor, once the member's constant or trend is unknown.
inline Matrix precision_of(const Member& member) {
  if (const ExactGp* gp = member.process()->exact()) {
    return gp->precision();
  }
  const Observations& data = member.process()->data();
  const Vector roots = root_precisions(data);
  const Matrix terms = scaled_rows(member.hypothesis.prior->trend()->features(data.x), roots);
  const Matrix white =
      CholeskyFactor(transpose_times(terms, terms)).whiten(transposed(scaled_rows(terms, roots)));
  Matrix precision = tabulate(roots.size(), roots.size(),
                              [&](Index i, Index j) { return i == j ? square(roots[i]) : 0; });
  add_outer_product(precision, white, As::transposed, -1);
  mirror_lower(precision);
  return precision;
}

BQUAD_INLINE CorrectedProcess::CorrectedProcess(Baseline baseline, Prediction at_rows,
                                                std::optional<double> multiple,
                                                const Hypothesis& hypothesis,
                                                std::shared_ptr<const Subset> subset,
                                                const AnyMeasure& measure, const Settings& settings)
    : baseline_(std::move(baseline)),
      at_rows_(std::move(at_rows)),
      subset_(std::move(subset)),
      seed_(settings.fit.seed),
      fitted_multiples_(multiple ? 0 : 1) {
  const auto fitted_to = [&](const Vector& values) {
    Subset other = *subset_;
    other.data.y = values;
    return fitted({hypothesis, shared_new<const Subset>(std::move(other))}, settings);
  };
  const Vector& y = data().y;
  const Vector& u = at_rows_.mean;
  imitation_ = fitted_to(u);
  precision_ = precision_of(*imitation_);
  const Vector solved_u = times(precision_, u);
  const double novelty = u.dot(solved_u);
  const double freedom =
      static_cast<double>(y.size() - fitted_multiples_ -
                          (hypothesis.kernel() != nullptr ? 1 : hypothesis.parameter_count()));
  const Vector diagonal = diagonal_of(precision_);
  const double rounding = epsilon * static_cast<double>(y.size());
  require<Unsupported>(
      freedom > 0 && (multiple || novelty > rounding * diagonal.dot(products_of(u, u))),
      "the rows do not determine the multiple of the cheaper level");
  multiple_weights_ = solved_u * (multiple ? 0 : 1 / novelty);
  multiple_ = multiple.value_or(multiple_weights_.dot(y));
  const Vector rest = y - multiple_ * u;
  correction_ = fitted_to(rest);

  solved_ = times(precision_, rest);
  const double misfit = std::max(rest.dot(solved_), square(rounding));
  const ExactGp* gp = correction_->process()->exact();
  const double variance =
      std::max(misfit / freedom, gp != nullptr ? gp->amplitude() : unexplained_variance());
  multiple_sd_ = multiple ? 0 : std::sqrt(variance / novelty);
  gain_ = freedom / 2 * std::log(std::max(y.dot(Vector(times(precision_, y))) / misfit, 1.0));
  add_product(precision_, solved_u, As::is, multiple_weights_, As::transposed, -1);
  const Vector precisions = tabulate(y.size(), [&](Index i) {
    return std::max(precision_(i, i), rounding * std::max(diagonal[i], epsilon));
  });
  held_out_ = {y - quotients_of(solved_, precisions),
               entrywise(precisions, [&](double each) { return std::sqrt(variance / each); })};
  own_ = combined(correction_->integral(measure, true, seed_), baseline_.integral());
}

BQUAD_INLINE Vector CorrectedProcess::mean_at(const Points& x) const {
  return plus_multiple(correction_->mean_at(x), multiple_, baseline_.member().mean_at(x));
}

BQUAD_INLINE Prediction CorrectedProcess::predict(const Points& x) const {
  const Prediction cheap = baseline_.predict(x);
  const Prediction own = correction_->process()->predict(correction_->hypothesis.map->apply(x));
  const Vector errors = multiple_errors(x, cheap.mean);
  return {
      plus_multiple(own.mean, multiple_, cheap.mean), tabulate(x.rows(), [&](Index i) {
        return std::sqrt(square(multiple_ * cheap.sd[i]) + square(own.sd[i]) + square(errors[i]));
      })};
}

BQUAD_INLINE Matrix CorrectedProcess::deviations(const Points& x, Index count,
                                                 Random& random) const {
  Matrix errors =
      correction_->process()->deviations(correction_->hypothesis.map->apply(x), count, random);
  errors = plus_multiple(std::move(errors), multiple_, baseline_.deviations(x, count, random));
  add_product(errors, multiple_errors(x, baseline_.member().mean_at(x)), As::is,
              random.normals(1, count), As::is);
  return errors;
}

BQUAD_INLINE double CorrectedProcess::unexplained_variance() const {
  return correction_->process()->unexplained_variance();
}

BQUAD_INLINE std::optional<Quadrature> CorrectedProcess::integral_over(
    const AnyMeasure& other) const {
  return combined(correction_->integral(other, false, seed_), baseline_.integral(other)).integral;
}

BQUAD_INLINE IntegralPosterior CorrectedProcess::weighted_sum(const WeightedPoints& set) const {
  const Quadrature sum = integral_over(erase_measure(Samples(set.points, set.weights))).value();
  return {sum.weights, sum.estimate.mean, square(sum.estimate.sd)};
}

BQUAD_INLINE Vector CorrectedProcess::held_out_shifts(const Vector& weights,
                                                      const RowGroups& groups) const {
  return shifts_without(groups, weights, precision_, solved_);
}

BQUAD_INLINE CorrectedProcess::Combined CorrectedProcess::combined(
    Quadrature correction, const Estimate& of_baseline) const {
  Estimate& estimate = correction.estimate;
  Vector& weights = correction.weights;
  const double unimitated = of_baseline.mean - weights.dot(at_rows_.mean);
  weights += unimitated * multiple_weights_;
  const Hypothesis& hypothesis = correction_->hypothesis;
  const double selection =
      hypothesis.kernel() != nullptr
          ? 1
          : selection_factor(*hypothesis.prior->trend(), data().size() - fitted_multiples_);
  // The baseline's errors at the rows are part of what the correction takes for its own.
  const double from_rows = square(multiple_) * products_of(weights, at_rows_.sd).squaredNorm();
  const double own = std::max(
      {square(estimate.sd) + selection * square(unimitated * multiple_sd_),
       selection * products_of(data().y - held_out_.mean, weights).squaredNorm(), from_rows});
  const double inherited = square(multiple_ * of_baseline.sd);
  estimate.mean += multiple_ * of_baseline.mean;
  estimate.sd = std::sqrt(own + inherited);
  estimate.model_sd =
      std::hypot(estimate.model_sd, unimitated * multiple_sd_, multiple_ * of_baseline.model_sd);
  estimate.numerical_error =
      std::hypot(estimate.numerical_error, multiple_ * of_baseline.numerical_error);
  estimate.degrees_of_freedom =
      std::min(estimate.degrees_of_freedom - static_cast<double>(fitted_multiples_),
               of_baseline.degrees_of_freedom);
  estimate.kernel = baseline_.name() + " plus " + correction_->name();
  summarise_leave_one_out(estimate.fit, held_out_, data().y);
  if (estimate.fit.lengthscales.size() > 0) {
    estimate.fit.lengthscales = products_of(estimate.fit.lengthscales, hypothesis.map->units());
  }
  warn_all(estimate.warnings, of_baseline.warnings);
  return {std::move(correction),
          own + inherited > 0 ? (from_rows + inherited) / (own + inherited) : 0};
}

BQUAD_INLINE Vector CorrectedProcess::multiple_errors(const Points& x,
                                                      const Vector& of_baseline) const {
  return multiple_sd_ * Vector(of_baseline - imitation_->mean_at(x));
}

}  // namespace bquad::detail
