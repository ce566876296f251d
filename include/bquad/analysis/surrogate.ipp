#pragma once

#include <algorithm>
#include <bquad/analysis/output_law.hpp>
#include <bquad/analysis/sensitivity.hpp>
#include <bquad/analysis/shapley.hpp>
#include <bquad/analysis/surrogate.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/ensemble.hpp>
#include <bquad/ensemble/lattice_member.hpp>
#include <utility>

namespace bquad {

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
      output_law_(
          [fitted = ensemble_] { return std::make_shared<const detail::OutputLaw>(*fitted()); }) {}

BQUAD_INLINE Estimate Surrogate::integral() const {
  if (!lattice_) {
    return ensemble().integral();
  }
  return lattice_->stands_alone() ? lattice_->integral
                                  : detail::with_lattice(ensemble().integral(), lattice_->integral);
}

BQUAD_INLINE Estimate Surrogate::integral_over(const detail::AnyMeasure& other) const {
  return ensemble().integral(other);
}

BQUAD_INLINE Prediction Surrogate::predict(const detail::Points& x) const {
  return ensemble().predict(x);
}

BQUAD_INLINE Prediction Surrogate::leave_one_out() const { return ensemble().leave_one_out(); }

BQUAD_INLINE const detail::OutputLaw& Surrogate::output_law(std::string_view question) const {
  detail::require_probability_measure(question, ensemble().measure());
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
  return detail::sobol_indices(ensemble());
}

BQUAD_INLINE std::vector<Quantity> Surrogate::shapley() const {
  return detail::shapley_effects(ensemble());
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
