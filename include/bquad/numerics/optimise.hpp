#pragma once

#include <bquad/core/progress.hpp>
#include <bquad/core/shared.hpp>
#include <variant>

namespace bquad {

/// Quasi-Newton descent within bounds: the default optimiser of hyperparameters. It stops by itself
/// once the likelihood no longer improves.
struct Bfgs {
  /// The limit on steps in each stage of a fit. Raise it if a fit warns `not_converged`.
  Index max_steps = 200;
};

/// Kingma and Ba's optimiser, for a fixed number of steps. It is here to reproduce published
/// experiments (docs/papers.md); otherwise prefer `Bfgs`.
struct Adam {
  /// The learning rate, which must be positive. Positive hyperparameters are optimised as
  /// logarithms, so 0.01 changes each by up to about 1% a step.
  double rate = 0.01;
  /// There is no test of convergence, and so no warning if these are too few. The best point
  /// visited is returned.
  Index steps = 200;
};

/// The choice for `FitOptions::optimiser`.
using Optimiser = std::variant<Bfgs, Adam>;

namespace detail {

/// Returns the loss, or infinity where it cannot be computed, and the gradient if asked.
using Objective = Closure<double(const Vector& point, Vector* gradient)>;

struct Minimum {
  Vector point;
  double loss = infinity;
  bool converged = false;
  /// What BFGS has learned of the inverse Hessian; empty if nothing.
  Matrix inverse_hessian{};
};

Vector clamp_to(const Box& bounds, const Vector& point);

/// Returns the best point found and whether it converged; it never throws for want of progress.
/// `inverse_hessian` may come from a like problem, and saves the steps that would learn it. It
/// stops after three steps that each gain less than `tolerance`, or after `patience` of them if the
/// next promises no more.
Minimum minimise(const Objective& objective, const Box& bounds, const Vector& start,
                 const Optimiser& optimiser, double tolerance, const Progress& progress = {},
                 const Matrix& inverse_hessian = {}, int patience = 3);

}  // namespace detail
}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/numerics/optimise.ipp>
#endif
