#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/diagnostics/chain.hpp>
#include <bquad/diagnostics/collinearity.hpp>
#include <bquad/diagnostics/coverage.hpp>
#include <bquad/diagnostics/extreme_values.hpp>
#include <bquad/diagnostics/failures.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/ensemble.hpp>
#include <bquad/ensemble/guards/tails.hpp>
#include <bquad/ensemble/guards/warnings.hpp>
#include <bquad/kernels/constant.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/measures/samples.hpp>
#include <bquad/models/exact.hpp>
#include <bquad/models/solution.hpp>
#include <bquad/models/training/fitting.hpp>
#include <bquad/models/warnings.hpp>
#include <cmath>
#include <string>
#include <utility>

namespace bquad::detail {

/// The map with a density ratio if any member has one, since it says how the rows were meant.
inline const InputMap& design_map(const Average& average) {
  const auto& answers = average.answers();
  const auto found = std::find_if(answers.begin(), answers.end(), [](const Answer& answer) {
    return answer.member->map().reweights();
  });
  return (found != answers.end() ? *found : answers.front()).member->map();
}

BQUAD_INLINE Ensemble::Ensemble(Table table, std::vector<Answer> answers, Question& question,
                                Settings settings)
    : table_(std::move(table)),
      settings_(std::move(settings)),
      average_(weighted(std::move(answers))),
      measure_(question.measure()),
      unseen_categories_(table_.data, measure_),
      fit_(fit_summary()),
      integral_(estimate_from(average_, question)) {
  fitted_sd_ = integral_.sd;
  integral_ = finished(integral_, question);
  settings_.fit.progress = nullptr;  // it may refer to things that are gone by the next question
}

BQUAD_INLINE Ensemble::Ensemble(Table table, Settings settings, Average average,
                                const AnyMeasure& measure, FitSummary fit, double fitted_sd,
                                Estimate integral)
    : table_(std::move(table)),
      settings_(std::move(settings)),
      average_(std::move(average)),
      measure_(measure),
      unseen_categories_(table_.data, measure_),
      fit_(std::move(fit)),
      fitted_sd_(fitted_sd),
      integral_(std::move(integral)) {}

BQUAD_INLINE Estimate Ensemble::integral(const AnyMeasure& other) const {
  require(other.dimension == dimension(), "the measure has ", other.dimension,
          " inputs, but the fit has ", dimension());
  Question question(other, false, settings_);
  return finished(estimate_from(average_.asked(question), question), question);
}

BQUAD_INLINE Prediction Ensemble::leave_one_out() const {
  return in_user_units(held_out(table_.places), table_.data.offset, table_.data.scale);
}

BQUAD_INLINE std::vector<Index> Ensemble::summary_rows() const {
  return table_.data.rows_at_most(tuning::summary_rows, settings_.fit.seed);
}

BQUAD_INLINE Average Ensemble::weighted(std::vector<Answer> answers) const {
  Average average(std::move(answers));
  const std::vector<Index> rows = summary_rows();
  const Vector y = select_rows(table_.data.y, rows);
  average.credit_predictions([&](const Member& member) {
    return (member.held_out(table_.data, rows).mean - y).lpNorm<1>();
  });
  return average;
}

BQUAD_INLINE Prediction Ensemble::mixture_at(const Points& x) const {
  return average_.mixture(
      [&](const Member& member) { return member.predict(x, fit_.noise_variance); });
}

BQUAD_INLINE Prediction Ensemble::held_out(const std::vector<Index>& rows) const {
  return average_.mixture([&](const Member& member) { return member.held_out(table_.data, rows); });
}

BQUAD_INLINE FitSummary Ensemble::fit_summary() const {
  const Answer& leader = average_.answers()[average_.leading_kernel()];
  FitSummary fit = leader.estimate.fit;
  if (fit.lengthscales.size() > 0) {
    const Vector lengths = products_of(fit.lengthscales, leader.member->map().units());
    const Vector spreads = column_spreads(leader.member->subset->data.x);
    fit.lengthscales = tabulate(lengths.size(), [&](Index axis) {
      return is_finite(lengths[axis]) ? lengths[axis] : longest_lengthscale * spreads[axis];
    });
  }
  const std::vector<Index> rows = summary_rows();
  summarise_leave_one_out(fit, held_out(rows), select_rows(table_.data.y, rows));
  // A kernel's nugget also holds its misfit, which a better member has explained.
  fit.noise_variance = table_.stated_noise.value_or(
      average_.leading_kernel() == 0
          ? fit.noise_variance
          : std::min(fit.noise_variance, square(fit.leave_one_out_rmse)));
  return fit;
}

BQUAD_INLINE Estimate Ensemble::estimate_from(const Average& average, Question& question) const {
  const Observations& data = table_.data;
  const std::vector<std::string>& names = settings_.input_names;
  const Member& heaviest = *average.answers().front().member;
  const InputMap& map = design_map(average);
  const Design& design =
      question.design(*(heaviest.on_subset ? *heaviest.on_subset : heaviest).subset, map);
  Estimate estimate = average.integral();
  if (is_constant(data)) {
    estimate = constant_solution({Constant(), dimension()}, data).estimate;
  } else {
    const double unseen =
        settings_.use.gap_guard ? unseen_variance(design, data.y, estimate.mean) : 0;
    const double least =
        tuning::least_sd *
        std::sqrt(std::min(tuning::least_sd_rows / static_cast<double>(data.size()), 1.0)) *
        std::min(Warp::linear(map.mapped(heaviest.subset->data), map).scale, 1.0);
    estimate.sd = std::max({estimate.sd, std::sqrt(unseen), least});
    estimate.kernel = heaviest.name();
    estimate.method = average.answers()[average.leading_kernel()].estimate.method;
    estimate.fit = fit_;
    if (const double nugget =
            average.answers()[average.leading_kernel()].estimate.fit.noise_variance;
        table_.stated_noise && !data.noise_given() && average.leading_kernel() == 0 &&
        nugget > tuning::notable_nugget) {
      warn(estimate.warnings, jitter_warning(nugget * square(data.scale)));
    }
    warn_all(estimate.warnings,
             extreme_value_warnings(
                 Warp::linear(map.mapped(data), map).apply(map.mapped(data), map).y, estimate.sd));
  }
  estimate.n = std::max(table_.y.size(), average.answers()[average.leading_kernel()].estimate.n);
  const auto [x, probes] = question.layout(data.at_most(tuning::exact_rows, 0).x, map);
  if (!is_constant(data) && settings_.use.gap_guard) {
    // What the rows cannot show may be as large as what they do.
    const Collinearity collinearity = find_collinearity(x, probes);
    estimate.sd =
        std::max(estimate.sd, std::sqrt(collinearity.unseen_share) * column_spreads(data.y)[0]);
    warn_all(estimate.warnings, collinearity.warnings(names));
  }
  warn_all(estimate.warnings, coverage_warnings(x, probes.topRows(coverage_probes), names));
  warn_all(estimate.warnings, design_warnings(average, design, names));
  warn_all(estimate.warnings, disagreement_warnings(average, question.probes(), names));
  warn_all(estimate.warnings, failure_warnings(data.x, settings_.failed_points, question.probes()));
  warn_all(estimate.warnings, table_.warnings);
  warn_all(estimate.warnings, question.warnings());
  return estimate;
}

BQUAD_INLINE Estimate Ensemble::finished(Estimate estimate, const Question& question) const {
  const AnyMeasure& measure = question.measure();
  double variance = unseen_categories_.variance(measure, question.probes());
  if (settings_.use.gap_guard && estimate.n <= tuning::search_rows &&
      !settings_.is_low_rank()) {  // more rows leave little beyond them
    variance +=
        tail_variance(table_.data.x, measure, [&](const Points& x) { return mixture_at(x); });
  }
  estimate.sd = std::hypot(estimate.sd, std::sqrt(variance));
  const std::vector<Warning> unseen =
      unseen_categories_.warnings(measure, question.probes(), settings_.input_names);
  estimate.warnings.insert(estimate.warnings.end(), unseen.begin(), unseen.end());
  if (measure.is_chain()) {
    const ChainError error =
        chain_error(average_.answers().front().member->mean_at(measure.samples->points()),
                    measure.samples->weights());
    estimate.sd = std::hypot(estimate.sd, error.sd);
    warn_all(estimate.warnings, error.warnings);
  }
  restore_units(estimate, table_.data.offset, table_.data.scale, measure.mass);
  return estimate;
}

}  // namespace bquad::detail
