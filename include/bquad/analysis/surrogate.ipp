#pragma once

#include <algorithm>
#include <bquad/analysis/functions/difference.hpp>
#include <bquad/analysis/functions/ensemble_function.hpp>
#include <bquad/analysis/indices/sensitivity.hpp>
#include <bquad/analysis/output/output.hpp>
#include <bquad/analysis/surrogate.hpp>
#include <bquad/core/columns.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/constants.hpp>
#include <utility>

namespace bquad {

BQUAD_INLINE Surrogate::Surrogate(detail::FittedModel model)
    : Surrogate(detail::shared_new<const detail::EnsembleFunction>(std::move(model)), false) {}

BQUAD_INLINE Surrogate::Surrogate(std::shared_ptr<const detail::FittedFunction> function,
                                  bool without_noise)
    : function_(std::move(function)),
      output_(detail::shared_new<const detail::Output>(*function_)),
      without_noise_(without_noise) {}

BQUAD_INLINE const detail::FittedModel& Surrogate::model() const {
  const detail::FittedModel* own = function_->model();
  detail::require<Unsupported>(
      own != nullptr, "this is an output of a curve or a derived output, and no fit of its own");
  return *own;
}

BQUAD_INLINE bool Surrogate::has_scatter() const {
  return !without_noise_ && !function_->has_stated_noise();
}

// A fit of its own has the same mean either way, and may not have fitted its members yet.
BQUAD_INLINE Estimate Surrogate::integral() const {
  return function_->integral(function_->model() == nullptr && has_scatter());
}

BQUAD_INLINE Surrogate Surrogate::without_noise() const {
  Surrogate beneath = *this;
  beneath.without_noise_ = true;
  return beneath;
}

BQUAD_INLINE Surrogate Surrogate::under_erased(const detail::AnyMeasure& other) const {
  return {function_->in(function_->scenario().under(other, function_->settings().input_names)),
          without_noise_};
}

BQUAD_INLINE Surrogate Surrogate::given(Index input, double value) const {
  return {
      function_->in(function_->scenario().given(input, value, function_->settings().input_names)),
      without_noise_};
}

BQUAD_INLINE Estimate Surrogate::mean_less(const Surrogate& other) const {
  return detail::mean_difference(*function_, *other.function_, has_scatter());
}

BQUAD_INLINE Prediction Surrogate::predict(const detail::Points& x) const {
  return output_->predict(x, has_scatter());
}

BQUAD_INLINE Prediction Surrogate::leave_one_out() const { return function_->leave_one_out(); }

BQUAD_INLINE Matrix Surrogate::draws(const detail::Points& x, Index count,
                                     std::uint64_t seed) const {
  const detail::Settings& settings = function_->settings();
  detail::require_points("x", x, function_->dimension());
  detail::require_known_categories(x, function_->scenario().fitted_measure(), settings.input_names);
  const auto points = static_cast<double>(x.rows());
  constexpr double squares = 3;
  constexpr double copies = 24;  // of the draws, for a curve's components in pairs
  detail::require_memory(
      "the draws",
      points * (squares * points +
                copies * static_cast<double>(detail::require_at_least("count", count, 1))),
      settings.fit.memory_budget, "ask for fewer draws or points");
  Matrix all(count, x.rows());
  if (x.rows() > 0) {
    // Central draws alone have the sd of a prediction. The others also allow for the integral's
    // doubts.
    const Index made = std::max(count, detail::tuning::draw_pairs);
    const detail::Draws pairs = function_->sample(x, {seed, 0, made, made});
    for (Index draw = 0; draw < count; ++draw) {
      detail::set_row(all, draw, pairs(2 * draw));
    }
  }
  return all;
}

BQUAD_INLINE const detail::Output& Surrogate::output_for(std::string_view question) const {
  detail::require_probability_measure(question, function_->measure());
  return *output_;
}

BQUAD_INLINE Quantity Surrogate::spread() const {
  return output_for("spread").spread(has_scatter());
}

BQUAD_INLINE Quantity Surrogate::quantile(double probability) const {
  detail::require_fraction("probability", probability);
  return output_for("quantile").quantile(probability, has_scatter());
}

BQUAD_INLINE Quantity Surrogate::probability_past(double threshold, bool above) const {
  detail::require_finite("threshold", threshold);
  const detail::Output& output = output_for(above ? "probability_above" : "probability_below");
  const auto [lower, upper] = function_->settings().bounds;
  const bool never = above ? threshold >= upper : threshold <= lower;
  if (never || threshold < lower || threshold > upper) {
    return {never ? 0.0 : 1.0, {}, {}};
  }
  return output.probability(threshold, above, has_scatter());
}

BQUAD_INLINE Quantity Surrogate::probability_above(double threshold) const {
  return probability_past(threshold, true);
}

BQUAD_INLINE Quantity Surrogate::probability_below(double threshold) const {
  return probability_past(threshold, false);
}

BQUAD_INLINE Quantity Surrogate::unexplained() const {
  return has_scatter() ? output_->unexplained() : Quantity();
}

BQUAD_INLINE Sensitivity Surrogate::sensitivity() const {
  detail::require_independent_inputs("sensitivity", function_->measure());
  return detail::sobol_indices(*function_, output_->input_indices(), unexplained());
}

BQUAD_INLINE Sensitivity
Surrogate::sensitivity(const std::vector<std::vector<Index>>& groups) const {
  detail::require_independent_inputs("sensitivity", function_->measure());
  return detail::sobol_indices(*function_, detail::group_statistics(*function_, groups),
                               unexplained());
}

BQUAD_INLINE std::vector<Quantity> Surrogate::shapley() const {
  const std::vector<detail::Statistic>& found = output_for("shapley").shapley_effects();
  const Quantity scatter = unexplained();
  std::vector<Quantity> effects;
  for (const detail::Statistic& each : found) {
    effects.push_back(detail::make_share(each, scatter, *function_));
  }
  return effects;
}

BQUAD_INLINE std::vector<Quantity> Surrogate::main_effect(Index input,
                                                          const Numbers& values) const {
  return detail::main_effect(*function_, input,
                             detail::require_each("values", values, detail::require_finite));
}

BQUAD_INLINE std::vector<MemberSummary> Surrogate::members() const {
  if (function_->is_own_fit()) {
    return model().members;
  }
  const Estimate whole = integral();
  return {{whole.kernel, 1, whole.mean, whole.sd}};
}

BQUAD_INLINE std::vector<LevelSummary> Surrogate::levels() const {
  return function_->is_own_fit() ? model().levels : std::vector<LevelSummary>();
}

BQUAD_INLINE RunTimeMeasure Surrogate::measure() const {
  return RunTimeMeasure(function_->measure());
}

BQUAD_INLINE Matrix Surrogate::x() const { return function_->x(); }

BQUAD_INLINE const Vector& Surrogate::y() const { return function_->y(); }

}  // namespace bquad
