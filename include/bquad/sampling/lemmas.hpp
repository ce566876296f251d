#pragma once

// The bounds of Stephenson, Allison and Pyzer-Knapp, "Provably Reliable Large-Scale Sampling from
// Gaussian Processes". Counts are doubles because they can pass any integer type.

#include <bquad/numerics/root_quadrature.hpp>

namespace bquad::lemma {

/// The share of the noise that CIQ folds into the matrix whose root it takes.
inline constexpr double noise_share = 0.8;

struct Setting {
  Index n = 0;
  double noise_variance = 0;
  double total_variation = 0.01;
  double kernel_variance = 1;
};

}  // namespace bquad::lemma

namespace bquad::detail {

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

}  // namespace bquad::detail

namespace bquad::lemma {

/// A guarantee: laws this close are epsilon-indistinguishable, for the epsilon returned. No test
/// that tells them apart errs less often than 1/2 - epsilon.
inline double indistinguishability(double total_variation) {
  return detail::require_fraction("total_variation", total_variation) / 2;
}

/// A guarantee, which fails with at most the given probability: enough features D for `Rff`.
inline double rff_features(const Setting& setting, double failure_probability = 0.01) {
  const double n = detail::CiqBudget(setting).n;
  return std::ceil(detail::square(setting.kernel_variance * n /
                                  (setting.total_variation * setting.noise_variance)) *
                   std::log(n / std::sqrt(detail::require_fraction("failure_probability",
                                                                   failure_probability))));
}

/// An estimate of the quadrature points Q. It can fall short, so `Ciq` confirms it by a scan.
inline double quadrature_points(const Setting& setting) {
  const detail::CiqBudget budget(setting);
  return static_cast<double>(
      detail::root_quadrature_size(budget.largest / budget.smallest, budget.relative_error));
}

/// A guarantee in exact arithmetic, for MINRES: enough iterations J. Far fewer are usually needed.
inline double ciq_iterations(const Setting& setting) {
  const detail::CiqBudget budget(setting);
  return std::ceil(std::sqrt(budget.largest / budget.smallest) / 2 *
                   std::log(2 * (1 + budget.relative_error) * std::sqrt(budget.largest * budget.n) /
                            budget.for_solves));
}

/// An estimate of J with a preconditioner of rank k, from eigenvalue k + 1 of the Gram matrix. The
/// lemma leaves `constant` open.
inline double preconditioned_ciq_iterations(const Setting& setting, double next_eigenvalue,
                                            double constant = 0) {
  const detail::CiqBudget budget(setting);
  return std::ceil(1 + std::sqrt(detail::require_non_negative("next_eigenvalue", next_eigenvalue) /
                                 budget.smallest) *
                           std::pow(budget.n, 0.375) *
                           std::max(1.25 * std::log(budget.n) - std::log(budget.for_solves) +
                                        detail::require_finite("constant", constant),
                                    0.0));
}

}  // namespace bquad::lemma
