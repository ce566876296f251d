#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/functions/ensemble_function.hpp>
#include <bquad/analysis/output/plain_sample.hpp>
#include <bquad/core/columns.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/models/warnings.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE EnsembleFunction::EnsembleFunction(FittedModel model, Index streams,
                                                SharedScenario scenario, ErrorLeader leader)
    : model_(shared_new<const FittedModel>(std::move(model))),
      streams_(streams),
      is_fair_([fitted = model_] { return detail::is_fair_sample(*fitted->ensemble()); }),
      mixture_([fitted = model_] { return shared_new<const MemberMixture>(*fitted->ensemble()); }),
      own_draws_(
          [fitted = model_] { return shared_new<const FunctionDraws>(*fitted->ensemble()); }),
      is_own_(true),
      leader_(std::move(leader)),
      scenario_([this, own = std::move(scenario)] {
        return own ? own
                   : shared_new<const Scenario>(
                         SharedMeasure(model_->ensemble(), &ensemble().measure()),
                         settings().fit.seed);
      }),
      integral_([this] { return model_->integral; }),
      draws_(own_draws_),
      sketch_([this] { return make_sketch(); }) {}

BQUAD_INLINE EnsembleFunction::EnsembleFunction(const EnsembleFunction& base,
                                                SharedScenario scenario)
    : model_(base.model_),
      streams_(base.streams_),
      is_fair_(base.is_fair_),
      mixture_(base.mixture_),
      own_draws_(base.own_draws_),
      is_own_(false),
      leader_{base.leader_.function ? base.leader_.function->in(scenario) : nullptr,
              base.leader_.correlation},
      scenario_([other = std::move(scenario)] { return other; }),
      integral_([this] { return integral_in_scenario(); }),
      draws_([this] { return draws_in_scenario(); }),
      sketch_([this] { return make_sketch(); }) {}

BQUAD_INLINE SharedFunction EnsembleFunction::in(SharedScenario other) const {
  return shared_new<const EnsembleFunction>(*this, std::move(other));
}

BQUAD_INLINE bool EnsembleFunction::has_stated_noise() const {
  return table().stated_noise.value_or(0) >= tuning::negligible_noise;
}

/// Whether no row comes near a held value, as a share of the rows' range along that input.
inline bool is_far_from_rows(const Vector& column, double value) {
  double nearest = infinity;
  for (const double each : column) {
    nearest = std::min(nearest, std::abs(each - value));
  }
  return nearest > (column.maxCoeff() - column.minCoeff()) *
                       std::max(tuning::far_held_value,
                                tuning::far_spacings / static_cast<double>(column.size()));
}

BQUAD_INLINE Estimate EnsembleFunction::integral_in_scenario() const {
  Estimate estimate = bounded(ensemble().integral(measure()), bounds(), measure().mass);
  for (const auto& [input, value] : scenario().held()) {
    if (is_far_from_rows(copy_of_column(x(), input), value)) {
      warn(estimate.warnings,
           {"beyond_rows",
            text("The value ", value, " at which ", input_name(input, settings().input_names),
                 " is held is far from every row, so the answer may be wrong by more "
                 "than its interval says. Add rows near it.")});
    }
  }
  return estimate;
}

// The checks and guards may find far more doubt in a scenario than the members show.
BQUAD_INLINE std::shared_ptr<const FunctionDraws> EnsembleFunction::draws_in_scenario() const {
  const Estimate& estimate = integral_();
  const double unit = table().data.scale * measure().mass;
  const double unshown = square(estimate.sd / unit) - square(estimate.model_sd / unit) -
                         square(estimate.numerical_error / unit) - square(ensemble().fitted_sd());
  return shared_new<const FunctionDraws>(
      own_draws_()->with_level_error(std::sqrt(std::max(unshown, 0.0))));
}

BQUAD_INLINE std::vector<Warning> EnsembleFunction::warnings() const {
  return (is_own_ ? ensemble().integral() : integral_()).warnings;
}

BQUAD_INLINE Vector EnsembleFunction::predicted_mean(const Points& points) const {
  return mixture_()->mean_at(points);
}

BQUAD_INLINE Prediction EnsembleFunction::predict(const Points& points) const {
  return mixture_()->predict(points);
}

BQUAD_INLINE Prediction EnsembleFunction::held_out(const std::vector<Index>& places) const {
  return mixture_()->held_out(places);
}

inline void scale_errors_to(Matrix& draws, const Vector& centre, const Vector& sds) {
  const Vector own = column_spreads(transposed(draws));
  for (Index row = 0; row < draws.rows(); ++row) {
    const double ratio = sds[row] / own[row];
    for (Index column = 0; is_finite(ratio) && column < draws.cols(); ++column) {
      draws(row, column) = centre[row] + ratio * (draws(row, column) - centre[row]);
    }
  }
}

BQUAD_INLINE Draws EnsembleFunction::sample(const Points& points,
                                            const DrawRequest& request) const {
  const Observations& data = table().data;
  DrawRequest own = request;
  own.seed = split_mix(request.seed) + static_cast<std::uint64_t>(streams_);
  Matrix draws = draws_()->pooled(points, own);
  transform_entries(draws, [&](double value) { return data.offset + data.scale * value; });
  if (plateau() == nullptr) {  // whose draws must keep its exact value
    const Vector centre = predicted_mean(points);
    const Vector average = mean_at(points);
    for (Index pair = 0; pair < request.pairs; ++pair) {
      for (Index row = 0; row < draws.rows(); ++row) {
        double& first = draws(row, 2 * pair);
        double& second = draws(row, 2 * pair + 1);
        const double shift =
            centre[row] - (pair < request.central_pairs ? (first + second) / 2
                                                        : data.offset + data.scale * average[row]);
        first += shift;
        second += shift;
      }
    }
    if (request.central_pairs == request.pairs) {
      scale_errors_to(draws, centre, predict(points).sd);
    }
    if (leader_.function) {
      follow_leader(draws, centre, points, request);
    }
  }
  transform_entries(draws, [limits = range()](double value) {
    return std::clamp(value, limits.lower, limits.upper);
  });
  return [all = shared_new<const Matrix>(std::move(draws))](Index column) {
    return copy_of_column(*all, column);
  };
}

BQUAD_INLINE void EnsembleFunction::follow_leader(Matrix& draws, const Vector& centre,
                                                  const Points& points,
                                                  const DrawRequest& request) const {
  const Prediction theirs = leader_.function->predict(points);
  const Vector sds = predict(points).sd;
  const Draws led = leader_.function->sample(points, request);
  const double own_share = std::sqrt(std::max(1 - square(leader_.correlation), 0.0));
  for (Index column = 0; column < draws.cols(); ++column) {
    const Vector other = led(column);
    for (Index row = 0; row < draws.rows(); ++row) {
      if (const double ratio = sds[row] / theirs.sd[row]; is_finite(ratio)) {
        draws(row, column) = centre[row] + own_share * (draws(row, column) - centre[row]) +
                             leader_.correlation * ratio * (other[row] - theirs.mean[row]);
      }
    }
  }
}

BQUAD_INLINE Interval EnsembleFunction::range() const {
  const Interval& own = own_draws_()->range();
  return {own.lower > -infinity ? y().minCoeff() : bounds().lower,
          own.upper < infinity ? y().maxCoeff() : bounds().upper};
}

BQUAD_INLINE Vector EnsembleFunction::mean_at(const Points& points) const {
  return own_draws_()->mean_at(points);
}

BQUAD_INLINE Matrix EnsembleFunction::draw(Index batch, const Points& points, Index stream) const {
  return is_sketched() ? sketch_()->draw(batch, points) : draws_()->draw(batch, points, stream);
}

BQUAD_INLINE Matrix EnsembleFunction::draw_for_tail(Index batch, const Points& points) const {
  return draws_()->draw(batch, points, 0);
}

BQUAD_INLINE Matrix EnsembleFunction::mean_errors(const Points& points) const {
  const Index free_inputs = std::max<Index>(dimension() - 1 - std::ssize(scenario().held()), 0);
  return is_sketched() ? sketch_()->mean_errors(points, free_inputs)
                       : FittedFunction::mean_errors(points);
}

// A short polynomial is cheap however many rows it has. An optimiser asks about many held values.
BQUAD_INLINE bool EnsembleFunction::is_sketched() const {
  return !scenario().held().empty() ||
         (table().data.count() > tuning::most_rows_drawn_afresh &&
          2 * own_draws_()->affordable_points(2) < tuning::most_mean_points);
}

BQUAD_INLINE std::shared_ptr<const DrawSketch> EnsembleFunction::make_sketch() const {
  return shared_new<const DrawSketch>(*draws_(),
                                      scenario().points_for_law(tuning::shared_draw_points)->points,
                                      settings().fit.seed);
}

// A plateau's law needs its exact value, which a sketch would lose.
BQUAD_INLINE Index EnsembleFunction::shared_points() const {
  return is_sketched() && plateau() == nullptr
             ? std::min(2 * affordable_points(2), affordable_points(1))
             : 0;
}

BQUAD_INLINE const Vector& EnsembleFunction::dissent_weights() const {
  return own_draws_()->dissent_weights();
}

BQUAD_INLINE Index EnsembleFunction::affordable_points(Index evaluations) const {
  const bool is_rough =
      evaluations > 1 && is_sketched() && fit().leave_one_out_rmse > tuning::rough_fit_error;
  const Index count =
      own_draws_()->affordable_points(evaluations * (is_rough ? tuning::rough_fit_thinning : 1));
  return scenario().held().empty() ? count : std::min(count, tuning::held_mean_points);
}

BQUAD_INLINE Matrix EnsembleFunction::mean_variance_shares() const {
  return is_own_ ? own_draws_()->mean_variance_shares() : Matrix();
}

}  // namespace bquad::detail
