#pragma once

// Exact Bayesian quadrature, guarded against the operator's error.

#include <bquad/models/exact_gp.hpp>
#include <bquad/models/solution.hpp>
#include <bquad/operators/embedding.hpp>
#include <memory>

namespace bquad::detail {

void require_gram_memory(Index size, double matrices, std::size_t budget);

Solution condition_exact(const AnyKernel& kernel, const MeansRule& rule, const Observations& data,
                         const ConditionOptions& options);

std::shared_ptr<const ExactGp> fitted_gp(const Hyperparameters& found, const Observations& data,
                                         const Execution& execution = {});

/// Adds what a fit knows beyond the integral.
Solution with_fit_summary(Solution solution, const ExactGp& gp, const Hyperparameters& found);

Solution fitted_solution(const std::shared_ptr<const ExactGp>& gp, const Hyperparameters& found,
                         const MeansRule& rule);

Solution fit_exact(const AnyKernel& kernel, const MeansRule& rule, Observations data,
                   const Vector& spreads, const FitOptions& options);

/// What an `Estimator` computes with, if its policy is an operator.
struct ExactSolver {
  MeansRule rule;

  [[nodiscard]] Solution condition(const AnyKernel& kernel, const Observations& data,
                                   const ConditionOptions& options) const {
    return condition_exact(kernel, rule, data, options);
  }

  [[nodiscard]] Solution fit(const AnyKernel& kernel, const Observations& data,
                             const Vector& spreads, const FitOptions& options) const {
    return fit_exact(kernel, rule, data, spreads, options);
  }
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/exact.ipp>
#endif
