#pragma once

#include <bquad/analysis/surrogate.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/ensemble.hpp>

namespace bquad {

BQUAD_INLINE Estimate Surrogate::integral() const { return ensemble_->integral(); }

BQUAD_INLINE Estimate Surrogate::integral_over(const detail::AnyMeasure& other) const {
  return ensemble_->integral(other);
}

BQUAD_INLINE Prediction Surrogate::predict(const detail::Points& x) const {
  return ensemble_->predict(x);
}

BQUAD_INLINE Prediction Surrogate::leave_one_out() const { return ensemble_->leave_one_out(); }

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
