#pragma once

#include <algorithm>
#include <bquad/core/shared.hpp>
#include <bquad/models/low_rank/accumulator.hpp>
#include <bquad/models/low_rank/model.hpp>

namespace bquad {

BQUAD_INLINE void StreamedPosterior::recheck(const detail::Points& x, const detail::ConstBlock& y) {
  if (x.rows() == 0 && y.rows() == 0) {
    return;
  }
  const detail::Observations block =
      detail::checked_observations(x, y, {}, regression_->basis().kernel.dimension());
  regression_->basis().require_within_reach(x);
  add(detail::score_rows(*regression_, block.x, block.y, {}).residuals);
}

BQUAD_INLINE void StreamedPosterior::merge(const StreamedPosterior& other) {
  detail::require(other.regression_ == regression_, "only copies of one posterior can be merged");
  add(other.residuals_);
}

BQUAD_INLINE Estimate StreamedPosterior::estimate() const {
  std::optional<double> checked;
  if (residuals_.count == regression_->count()) {
    checked = detail::residual_variance(*regression_, residuals_);
  } else if (!needs_recheck_) {
    checked = 0;
  }
  Estimate result = detail::low_rank_estimate(*regression_, checked);
  result.fit = detail::low_rank_summary(*regression_, residuals_);
  detail::warn_of_jitter(result, *regression_, 1);
  detail::warn_all(result.warnings, warnings_);
  if (residuals_.count == regression_->count()) {
    detail::warn_all(result.warnings,
                     detail::extreme_value_warnings(residuals_.departures, result.n, result.sd));
  }
  detail::restore_units(result, 0, 1, mass_);
  return result;
}

BQUAD_INLINE Prediction StreamedPosterior::predict(const detail::Points& x) const {
  detail::require_points("x", x, regression_->basis().kernel.dimension());
  return detail::with_normal_interval(regression_->predict(x));
}

BQUAD_INLINE void StreamedPosterior::add(const detail::Residuals& more) {
  detail::require(residuals_.count + more.count <= regression_->count(), "recheck was given ",
                  residuals_.count + more.count, " rows in all, but the fit had ",
                  regression_->count(), "; it needs the same rows, each once");
  residuals_.add(more);
}

BQUAD_INLINE Accumulator::Accumulator(std::shared_ptr<const detail::Basis> basis,
                                      const detail::AnyMeasure& measure)
    : basis_(std::move(basis)),
      mass_(measure.mass),
      probes_(detail::typical_points(measure, detail::coverage_probes)),
      bounds_{Vector::Constant(measure.dimension, detail::infinity),
              Vector::Constant(measure.dimension, -detail::infinity)} {}

BQUAD_INLINE void Accumulator::add(const detail::Points& x, const detail::ConstBlock& y) {
  if (x.rows() == 0 && y.rows() == 0) {
    return;
  }
  detail::require_observations(x, y, basis_->kernel.dimension());
  include(detail::summarise(*basis_, x, y, {}), detail::bounding_box(x));
}

BQUAD_INLINE void Accumulator::merge(const Accumulator& other) {
  const Vector mine = basis_->fingerprint();
  const Vector theirs = other.basis_->fingerprint();
  detail::require(
      mine.size() == theirs.size() && mine.isApprox(theirs, 1e-12) && mass_ == other.mass_,
      "the accumulators have different features, so they cannot be merged; give both the same "
      "kernel, measure, policy and seed");
  include(other.sums_, other.bounds_);
}

BQUAD_INLINE StreamedPosterior Accumulator::condition(double noise_variance) const {
  return posterior({.ridge = detail::require_non_negative("noise_variance", noise_variance)},
                   !basis_->faithful);
}

BQUAD_INLINE StreamedPosterior Accumulator::fit(std::optional<double> noise_variance) const {
  const double start =
      sums_.count > 0
          ? 0.01 * std::max(sums_.squares / sums_.count - detail::square(sums_.total / sums_.count),
                            0.0)
          : 0;
  return posterior(
      {.ridge = detail::require_non_negative("noise_variance", noise_variance.value_or(start)),
       .has_mean = true,
       .learn_noise = !noise_variance},
      true);
}

BQUAD_INLINE void Accumulator::include(detail::Sums sums, const Box& bounds) {
  detail::require_countable(sums_.count + sums.count);
  sums_.add(std::move(sums));
  bounds_ = {bounds_.lower.cwiseMin(bounds.lower), bounds_.upper.cwiseMax(bounds.upper)};
}

BQUAD_INLINE StreamedPosterior Accumulator::posterior(const detail::RegressionSettings& settings,
                                                      bool needs_recheck) const {
  detail::require(size() > (settings.has_mean ? 1 : 0), "the accumulator holds ", size(),
                  " rows, but needs at least ", settings.has_mean ? 2 : 1);
  return {detail::shared_new<const detail::Regression>(basis_, sums_, settings), mass_,
          detail::range_warnings(bounds_, size(), probes_), needs_recheck};
}

namespace detail {

BQUAD_INLINE StreamedPosterior StreamAccess::posterior(const Accumulator& accumulator,
                                                       const RegressionSettings& settings) {
  return accumulator.posterior(settings, true);
}

}  // namespace detail
}  // namespace bquad
