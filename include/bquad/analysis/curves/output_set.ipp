#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/curves/curve_output.hpp>
#include <bquad/analysis/curves/output_set.hpp>
#include <bquad/analysis/functions/ensemble_function.hpp>
#include <bquad/core/columns.hpp>
#include <bquad/core/shared.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE void require_memory_for_outputs(const ConstBlock& ys, std::size_t budget) {
  constexpr double copies = 6;
  require_memory("the outputs", copies * static_cast<double>(ys.size()), budget,
                 "fit fewer at once");
}

/// All have the same measure, seed and names of the inputs.
inline std::shared_ptr<const Ensemble> any_ensemble_of(const OutputFits& fits) {
  return (fits.curves.empty() ? fits.separate.begin()->second : fits.curves.front().leading.front())
      .ensemble();
}

/// Each over its own sd, so that a few rows do not decide a correlation; and with a length of 1.
inline Vector held_out_direction(const FittedFunction& function) {
  const Prediction held_out = function.held_out(function.table().places);
  Vector errors = quotients_of(function.y() - held_out.mean, held_out.sd);
  transform_entries(errors, [](double error) { return is_finite(error) ? error : 0; });
  return errors.normalized();
}

/// The one of the last few candidates whose errors are most like the function's, if any are.
inline ErrorLeader error_leader_among(const std::vector<SharedFunction>& candidates,
                                      const FittedFunction& function) {
  ErrorLeader leader;
  double least = std::max(tuning::notable_error_correlation,
                          tuning::plain_contradiction / std::sqrt(function.y().size()));
  for (Index place = std::max<Index>(std::ssize(candidates) - tuning::error_leaders, 0);
       place < std::ssize(candidates); ++place) {
    const FittedFunction& other = *candidates[place];
    if (other.x().rows() == function.x().rows() && other.x() == function.x()) {
      if (const double correlation = held_out_direction(other).dot(held_out_direction(function));
          std::abs(correlation) > least) {
        least = std::abs(correlation);
        leader = {candidates[place], correlation};
      }
    }
  }
  return leader;
}

BQUAD_INLINE const Settings& OutputSet::settings() const {
  return any_ensemble_of(*fits_)->settings();
}

BQUAD_INLINE OutputSet::OutputSet(OutputFits fits)
    : fits_(shared_new<const OutputFits>(std::move(fits))) {
  const std::shared_ptr<const Ensemble> any = any_ensemble_of(*fits_);
  const Settings& common = any->settings();
  scenario_ = shared_new<const Scenario>(SharedMeasure(any, &any->measure()), common.fit.seed);
  Index streams = 0;
  std::vector<SharedFunction> leaders;
  for (const auto& [column, model] : fits_->separate) {
    SharedFunction& function = separate_[column];
    function = shared_new<const EnsembleFunction>(model, streams, scenario_);
    if (ErrorLeader leader = error_leader_among(leaders, *function); leader.function) {
      function = shared_new<const EnsembleFunction>(model, streams, scenario_, std::move(leader));
    } else {
      leaders.push_back(function);
    }
    ++streams;
  }
  std::vector<Slot> slots(fits_->ys.cols());
  for (const CurveFit& curve : fits_->curves) {
    for (Index place = 0; const Index column : curve.outputs.columns) {
      slots[column] = {static_cast<Index>(curves_.size()), place++};
    }
    std::vector<SharedFunction> components;
    for (const FittedModel& model : curve.leading) {
      components.push_back(shared_new<const EnsembleFunction>(model, streams++, scenario_));
    }
    auto model = shared_new<const CurveModel>(curve, components,
                                              curve_values(fits_->ys, curve.outputs.columns),
                                              Settings({.seed = common.fit.seed,
                                                        .memory_budget = common.fit.memory_budget,
                                                        .input_names = common.input_names,
                                                        .bounds = fits_->bounds}),
                                              fits_->stated_noise);
    curves_.push_back(shared_new<const Curve>(std::move(model), std::move(components), scenario_));
  }
  slots_ = shared_new<const std::vector<Slot>>(std::move(slots));
}

BQUAD_INLINE OutputSet::OutputSet(const OutputSet& base, SharedScenario scenario)
    : fits_(base.fits_), slots_(base.slots_), scenario_(std::move(scenario)) {
  for (const auto& [column, function] : base.separate_) {
    separate_[column] = function->in(scenario_);
  }
  for (const std::shared_ptr<const Curve>& curve : base.curves_) {
    curves_.push_back(curve->in(scenario_));
  }
}

BQUAD_INLINE SharedFunction OutputSet::function(Index output) const {
  const Slot& slot = (*slots_)[output];
  return slot.curve < 0 ? separate_.at(output)
                        : shared_new<const CurveOutput>(curves_[slot.curve], slot.place);
}

}  // namespace bquad::detail
