#pragma once

#include <bquad/core/progress.hpp>
#include <functional>
#include <variant>

namespace bquad {

/// Quasi-Newton descent within bounds: the default optimiser.
struct Bfgs {
  Index max_steps = 200;
};

/// Kingma and Ba's optimiser, for a fixed number of steps, as in the FFBQ paper.
struct Adam {
  double rate = 0.01;
  Index steps = 200;
};

using Optimiser = std::variant<Bfgs, Adam>;

namespace detail {

/// Returns the loss, or infinity where it cannot be computed, and the gradient if asked.
using Objective = std::function<double(const Vector& point, Vector* gradient)>;

struct Minimum {
  Vector point;
  double loss = infinity;
  bool converged = false;
};

Vector clamp_to(const Box& bounds, const Vector& point);

/// Returns the best point found and whether it converged; it never throws for want of progress.
Minimum minimise(const Objective& objective, const Box& bounds, const Vector& start,
                 const Optimiser& optimiser, double tolerance, const Progress& progress = {});

}  // namespace detail
}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/numerics/optimise.ipp>
#endif
