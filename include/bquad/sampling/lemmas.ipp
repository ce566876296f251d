#pragma once

#include <algorithm>
#include <bquad/core/errors.hpp>
#include <bquad/numerics/rules/root_quadrature.hpp>
#include <bquad/sampling/lemmas.hpp>
#include <cmath>

namespace bquad {
namespace detail {

/// The constants of the CIQ lemmas. A tenth of the allowed error goes to the quadrature.
struct CiqBudget {
  explicit CiqBudget(const lemma::Setting& setting)
      : n(static_cast<double>(require_at_least("n", setting.n, 1))),
        smallest(lemma::noise_share * require_positive("noise_variance", setting.noise_variance)),
        largest(n * require_positive("kernel_variance", setting.kernel_variance) + smallest),
        allowed(require_fraction("total_variation", setting.total_variation) *
                std::sqrt(setting.noise_variance - smallest)),
        for_solves(0.9 * allowed),
        relative_error((allowed - for_solves) / std::sqrt(largest * n)) {}

  double n;
  double smallest;
  double largest;
  double allowed;
  double for_solves;
  double relative_error;
};

}  // namespace detail

namespace lemma {

BQUAD_INLINE double indistinguishability(double total_variation) {
  return detail::require_fraction("total_variation", total_variation) / 2;
}

BQUAD_INLINE double rff_features(const Setting& setting, double failure_probability) {
  const double n = detail::CiqBudget(setting).n;
  return std::ceil(detail::square(setting.kernel_variance * n /
                                  (setting.total_variation * setting.noise_variance)) *
                   std::log(n / std::sqrt(detail::require_fraction("failure_probability",
                                                                   failure_probability))));
}

BQUAD_INLINE double quadrature_points(const Setting& setting) {
  const detail::CiqBudget budget(setting);
  return static_cast<double>(
      detail::root_quadrature_size(budget.largest / budget.smallest, budget.relative_error));
}

BQUAD_INLINE double ciq_iterations(const Setting& setting) {
  const detail::CiqBudget budget(setting);
  return std::ceil(std::sqrt(budget.largest / budget.smallest) / 2 *
                   std::log(2 * (1 + budget.relative_error) * std::sqrt(budget.largest * budget.n) /
                            budget.for_solves));
}

BQUAD_INLINE double preconditioned_ciq_iterations(const Setting& setting, double next_eigenvalue,
                                                  double constant) {
  const detail::CiqBudget budget(setting);
  return std::ceil(1 + std::sqrt(detail::require_non_negative("next_eigenvalue", next_eigenvalue) /
                                 budget.smallest) *
                           std::pow(budget.n, 0.375) *
                           std::max(1.25 * std::log(budget.n) - std::log(budget.for_solves) +
                                        detail::require_finite("constant", constant),
                                    0.0));
}

}  // namespace lemma
}  // namespace bquad
