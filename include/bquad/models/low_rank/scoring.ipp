#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/models/low_rank/scoring.hpp>
#include <bquad/models/training/search_space.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE std::array<double*, 6> Residuals::sums() {
  return {&count, &weighted_squares, &squares, &covered, &departures.total, &departures.squares};
}

BQUAD_INLINE void Residuals::add(Residuals other) {
  for (std::size_t i = 0; i < sums().size(); ++i) {
    *sums()[i] += *other.sums()[i];
  }
}

BQUAD_INLINE ScoredRows score_rows(const Regression& regression, const Points& x, const Vector& y,
                                   const Vector& precisions) {
  const Index n = y.size();
  const Matrix values = regression.fit_and_weights(x);
  const Vector leverages = regression.leverages(x);
  ScoredRows rows{
      {.count = static_cast<double>(n), .departures = departures_from_mean(y, regression.mean())},
      Vector(n),
      {Vector(n), Vector(n)}};
  for (Index i = 0; i < n; ++i) {
    const double precision = precisions.size() > 0 ? precisions[i] : 1;
    const double freedom = std::max(1 - precision * leverages[i], 1e-9);
    const double error = (y[i] - values(i, 0)) / freedom;
    const double sd = std::sqrt(regression.noise_variance() / (precision * freedom));
    rows.weights[i] = precision * values(i, 1);
    rows.leave_one_out.mean[i] = y[i] - error;
    rows.leave_one_out.sd[i] = sd;
    rows.residuals.weighted_squares += square(rows.weights[i] * error);
    rows.residuals.squares += square(error);
    rows.residuals.covered += std::abs(error) <= 1.96 * sd ? 1 : 0;
  }
  return rows;
}

BQUAD_INLINE Estimate low_rank_estimate(const Regression& regression,
                                        std::optional<double> checked_variance) {
  const Basis& basis = regression.basis();
  const double model = regression.model_variance();
  const double numerical = regression.numerical_variance();
  const double statistical = std::max({model, checked_variance.value_or(0), 0.0});
  Estimate estimate{.mean = regression.mean(),
                    .sd = std::sqrt(statistical + numerical),
                    .numerical_error = std::sqrt(numerical),
                    .model_sd = std::sqrt(std::max(model, 0.0)),
                    .n = static_cast<Index>(regression.count()),
                    .kernel = basis.kernel.name(),
                    .method = basis.name,
                    .warnings = basis.warnings};
  if (!checked_variance) {
    warn(estimate.warnings,
         advising("single_pass",
                  {"The data were read once, so the sd is the model's own and leaves out "
                   "what its features miss, and can be far too small",
                   {Remedy::recheck}}));
  }
  if (model < -numerical) {
    warn(estimate.warnings,
         advising("variance_clamped", {"The model's variance was lost to rounding and was set to 0",
                                       {Remedy::more_noise}}));
  }
  if (numerical > statistical &&
      numerical > 1e-12 * regression.amplitude() * regression.kernel_scale()) {
    warn(estimate.warnings, operator_warning(basis.means.method));
  }
  if (regression.shortfall() > 1e-6) {
    warn(estimate.warnings,
         advising("not_converged",
                  {text("The iterative solve stopped at a relative residual of ",
                        roughly(regression.shortfall()), ", so the mean may be off"),
                   {Remedy::more_noise},
                   "loosen the tolerance"}));
  }
  return estimate;
}

BQUAD_INLINE double residual_variance(const Regression& regression, const Residuals& residuals) {
  const auto fitted = static_cast<double>(regression.basis().fitted_parameters);
  return residuals.weighted_squares *
         square(residuals.count / std::max(residuals.count - fitted, 1.0));
}

BQUAD_INLINE FitSummary low_rank_summary(const Regression& regression, const Residuals& residuals) {
  const bool checked = residuals.count > 0;
  return {lengthscales_of(regression.basis().kernel),
          regression.amplitude() * regression.kernel_scale(), regression.noise_variance(),
          checked ? std::sqrt(residuals.squares / residuals.count) : 0,
          checked ? residuals.covered / residuals.count : 0};
}

BQUAD_INLINE double kernel_score(const AnyKernel& kernel, const MeansRule& rule,
                                 const Observations& data, const Vector& weights) {
  const KernelMeans means = rule(kernel, 1e-14);
  const Replicates values = means.sampled ? means.replicates(data.x) : means.single(data.x);
  return values.shares.dot(values.totals) -
         2 * weights.dot(Vector(times(values.z, values.shares))) +
         kernel_quadratic_form(kernel, data.x, weights) +
         sum_of(weights.size(), [&](Index i) { return square(weights[i]) * data.noise[i]; });
}

}  // namespace bquad::detail
