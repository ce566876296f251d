#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/members/levels/baseline.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE Baseline::Baseline(std::shared_ptr<const Ensemble> cheaper)
    : cheaper_(std::move(cheaper)) {}

BQUAD_INLINE const Member& Baseline::member() const {
  return *cheaper_->average().answers().front().member;
}

BQUAD_INLINE std::string Baseline::name() const {
  return text("level of ", cheaper_->table().y.size(), " rows");
}

BQUAD_INLINE Prediction Baseline::predict(const Points& x) const {
  return member().predict(x, cheaper_->fit().noise_variance);
}

BQUAD_INLINE Matrix Baseline::deviations(const Points& x, Index count, Random& random) const {
  const Matrix pairs =
      member().unmasked_draws(x, cheaper_->fit().noise_variance, Vector::Ones(count), random);
  Matrix errors(x.rows(), count);
  for (Index pair = 0; pair < count; ++pair) {
    errors.col(pair) = (pairs.col(2 * pair) - pairs.col(2 * pair + 1)) / 2;
  }
  return errors;
}

BQUAD_INLINE Estimate Baseline::integral() const {
  Estimate estimate = cheaper_->average().answers().front().estimate;
  estimate.sd = std::max(estimate.sd, cheaper_->fitted_sd());
  estimate.warnings = cheaper_->integral().warnings;
  std::erase_if(estimate.warnings,
                [](const Warning& each) { return each.code == "levels_unrelated"; });
  for (Warning& warning : estimate.warnings) {
    warning.message = text("At the ", name(), ": ", warning.message);
    if (!warning.rows.empty()) {  // they are not the finest level's
      warning = {warning.code, warning.message};
    } else if (!warning.advice.finding.empty()) {
      warning.advice.finding = text("At the ", name(), ": ", warning.advice.finding);
    }
  }
  return estimate;
}

BQUAD_INLINE Estimate Baseline::integral(const AnyMeasure& other) const {
  const Answer& own = cheaper_->average().answers().front();
  Estimate estimate = Question(other, false, cheaper_->settings()).answer(own.member).estimate;
  estimate.sd *= std::max(cheaper_->fitted_sd() / std::max(own.estimate.sd, tuning::least_sd), 1.0);
  estimate.warnings = integral().warnings;
  return estimate;
}

BQUAD_INLINE std::vector<Prediction> Baseline::values_at(const Matrix& x) const {
  const Observations& data = cheaper_->table().data;
  const Prediction smoothed = predict(x);
  Prediction observed = smoothed;
  const std::vector<Index> first = first_occurrences(stack_rows(data.x, x));
  for (Index row = 0; row < x.rows(); ++row) {
    if (const Index twin = first[data.size() + row]; twin < data.size()) {
      observed.mean[row] = data.y[twin];
      observed.sd[row] = 0;
    }
  }
  const FitSummary& fit = cheaper_->fit();
  const bool noisy =
      fit.noise_variance > tuning::noise_limited_share * square(fit.leave_one_out_rmse);
  return noisy && observed.mean != smoothed.mean ? std::vector{observed, smoothed}
                                                 : std::vector{observed};
}

}  // namespace bquad::detail
