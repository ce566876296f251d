#pragma once

#include <bquad/analysis/output_law.hpp>
#include <bquad/analysis/sensitivity.hpp>
#include <bquad/analysis/shapley.hpp>
#include <bquad/analysis/surrogate.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/ensemble.hpp>
#include <utility>

namespace bquad {

BQUAD_INLINE Surrogate::Surrogate(std::shared_ptr<const detail::Ensemble> ensemble)
    : ensemble_(std::move(ensemble)), output_law_([fitted = ensemble_] {
        return std::make_shared<const detail::OutputLaw>(*fitted);
      }) {}

BQUAD_INLINE Estimate Surrogate::integral() const { return ensemble_->integral(); }

BQUAD_INLINE Estimate Surrogate::integral_over(const detail::AnyMeasure& other) const {
  return ensemble_->integral(other);
}

BQUAD_INLINE Prediction Surrogate::predict(const detail::Points& x) const {
  return ensemble_->predict(x);
}

BQUAD_INLINE Prediction Surrogate::leave_one_out() const { return ensemble_->leave_one_out(); }

BQUAD_INLINE const detail::OutputLaw& Surrogate::output_law(std::string_view question) const {
  detail::require_probability_measure(question, ensemble_->measure());
  return *output_law_();
}

BQUAD_INLINE Quantity Surrogate::spread() const { return output_law("spread").spread(); }

BQUAD_INLINE Quantity Surrogate::quantile(double probability) const {
  detail::require_fraction("probability", probability);
  return output_law("quantile").quantile(probability);
}

BQUAD_INLINE Quantity Surrogate::probability_above(double threshold) const {
  detail::require_finite("threshold", threshold);
  return output_law("probability_above").probability(threshold, true);
}

BQUAD_INLINE Quantity Surrogate::probability_below(double threshold) const {
  detail::require_finite("threshold", threshold);
  return output_law("probability_below").probability(threshold, false);
}

BQUAD_INLINE Sensitivity Surrogate::sensitivity() const {
  return detail::sobol_indices(*ensemble_);
}

BQUAD_INLINE std::vector<Quantity> Surrogate::shapley() const {
  return detail::shapley_effects(*ensemble_);
}

BQUAD_INLINE std::vector<Quantity> Surrogate::main_effect(Index input,
                                                          const Numbers& values) const {
  return detail::main_effect(*ensemble_, input,
                             detail::require_each("values", values, detail::require_finite));
}

BQUAD_INLINE std::vector<MemberSummary> Surrogate::members() const {
  const Vector& weights = ensemble_->average().weights();
  std::vector<MemberSummary> summaries;
  for (Index place = 0; place < weights.size() && weights[place] > 0; ++place) {
    const Estimate estimate = ensemble_->member_integral(place);
    summaries.push_back({estimate.kernel, weights[place], estimate.mean, estimate.sd});
  }
  return summaries;
}

BQUAD_INLINE Matrix Surrogate::x() const {
  return detail::select_rows(ensemble_->table().data.x, ensemble_->table().places);
}

BQUAD_INLINE const Vector& Surrogate::y() const { return ensemble_->table().y; }

}  // namespace bquad
