#pragma once

#include <algorithm>
#include <bquad/analysis/indices/sensitivity.hpp>
#include <bquad/analysis/indices/shapley.hpp>
#include <bquad/analysis/output/output.hpp>
#include <bquad/analysis/output/plain_sample.hpp>
#include <bquad/analysis/surrogate.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/ensemble.hpp>
#include <bquad/ensemble/members/lattice_member.hpp>
#include <utility>

namespace bquad {

namespace detail {

/// For values that keep within the bounds, under a measure of this mass.
inline Estimate bounded(Estimate integral, const Interval& bounds, double mass) {
  integral.bounds = {mass * bounds.lower, mass * bounds.upper};
  integral.mean = std::clamp(integral.mean, integral.bounds.lower, integral.bounds.upper);
  return integral;
}

}  // namespace detail

BQUAD_INLINE Surrogate::Surrogate(std::shared_ptr<const detail::Ensemble> ensemble,
                                  std::vector<LevelSummary> levels)
    : Surrogate(detail::Lazy<std::shared_ptr<const detail::Ensemble>>(
                    [fitted = std::move(ensemble)] { return fitted; }),
                nullptr) {
  levels_ = std::move(levels);
}

BQUAD_INLINE Surrogate::Surrogate(detail::Lazy<std::shared_ptr<const detail::Ensemble>> ensemble,
                                  std::shared_ptr<const detail::LatticeMember> lattice)
    : ensemble_(std::move(ensemble)),
      lattice_(std::move(lattice)),
      output_([fitted = ensemble_] { return std::make_shared<const detail::Output>(*fitted()); }) {}

BQUAD_INLINE Estimate Surrogate::integral() const {
  if (lattice_ && lattice_->stands_alone()) {
    return lattice_->integral;
  }
  const Estimate own = detail::checked_integral(ensemble().integral(), ensemble());
  return detail::bounded(lattice_ ? detail::with_lattice(own, lattice_->integral) : own,
                         ensemble().settings().bounds, ensemble().measure().mass);
}

BQUAD_INLINE Estimate Surrogate::integral_over(const detail::AnyMeasure& other) const {
  return detail::bounded(ensemble().integral(other), ensemble().settings().bounds, other.mass);
}

BQUAD_INLINE Surrogate Surrogate::without_noise() const {
  Surrogate beneath = *this;
  beneath.without_noise_ = true;
  return beneath;
}

BQUAD_INLINE bool Surrogate::has_scatter() const {
  return !without_noise_ &&
         ensemble().table().stated_noise.value_or(0) < detail::tuning::negligible_noise;
}

BQUAD_INLINE Prediction Surrogate::predict(const detail::Points& x) const {
  return output_()->predict(x, has_scatter());
}

BQUAD_INLINE Prediction Surrogate::leave_one_out() const { return ensemble().leave_one_out(); }

BQUAD_INLINE const detail::Output& Surrogate::output_for(std::string_view question) const {
  detail::require_probability_measure(question, ensemble().measure());
  return *output_();
}

BQUAD_INLINE Quantity Surrogate::spread() const {
  const detail::Output& output = output_for("spread");
  return has_scatter() ? output.spread() : output.function_law().spread();
}

BQUAD_INLINE Quantity Surrogate::quantile(double probability) const {
  detail::require_fraction("probability", probability);
  const detail::Output& output = output_for("quantile");
  return has_scatter() ? output.quantile(probability) : output.function_law().quantile(probability);
}

BQUAD_INLINE Quantity Surrogate::probability_past(double threshold, bool above) const {
  detail::require_finite("threshold", threshold);
  const detail::Output& output = output_for(above ? "probability_above" : "probability_below");
  const auto [lower, upper] = ensemble().settings().bounds;
  const bool never = above ? threshold >= upper : threshold <= lower;
  if (never || threshold < lower || threshold > upper) {
    return {never ? 0.0 : 1.0, {}, {}};
  }
  return has_scatter() ? output.probability(threshold, above)
                       : output.function_law().probability(threshold, above);
}

BQUAD_INLINE Quantity Surrogate::probability_above(double threshold) const {
  return probability_past(threshold, true);
}

BQUAD_INLINE Quantity Surrogate::probability_below(double threshold) const {
  return probability_past(threshold, false);
}

BQUAD_INLINE Quantity Surrogate::unexplained() const {
  return has_scatter() ? output_()->unexplained() : Quantity();
}

BQUAD_INLINE Sensitivity Surrogate::sensitivity() const {
  detail::require_independent_inputs("sensitivity", ensemble().measure());
  return detail::sobol_indices(ensemble(), unexplained());
}

BQUAD_INLINE std::vector<Quantity> Surrogate::shapley() const {
  detail::require_probability_measure("shapley", ensemble().measure());
  return detail::shapley_effects(ensemble(), unexplained());
}

BQUAD_INLINE std::vector<Quantity> Surrogate::main_effect(Index input,
                                                          const Numbers& values) const {
  return detail::main_effect(ensemble(), input,
                             detail::require_each("values", values, detail::require_finite));
}

BQUAD_INLINE std::vector<MemberSummary> Surrogate::members() const {
  std::vector<MemberSummary> summaries;
  const auto add = [&](const Estimate& estimate, double weight) {
    summaries.push_back({estimate.kernel, weight, estimate.mean, estimate.sd});
  };
  if (lattice_ && lattice_->stands_alone()) {
    add(lattice_->integral, 1);
    return summaries;
  }
  Vector weights = ensemble().average().weights();
  if (lattice_) {
    const Vector shares = detail::lattice_weights(ensemble().integral(), lattice_->integral);
    weights *= shares[0];
    add(lattice_->integral, shares[1]);
  }
  for (Index place = 0; place < weights.size() && weights[place] > 0; ++place) {
    add(ensemble().member_integral(place), weights[place]);
  }
  std::stable_sort(
      summaries.begin(), summaries.end(),
      [](const MemberSummary& a, const MemberSummary& b) { return a.weight > b.weight; });
  return summaries;
}

BQUAD_INLINE Matrix Surrogate::x() const {
  return lattice_ ? lattice_->x
                  : detail::select_rows(ensemble().table().data.x, ensemble().table().places);
}

BQUAD_INLINE const Vector& Surrogate::y() const {
  return lattice_ ? lattice_->y : ensemble().table().y;
}

}  // namespace bquad
