#pragma once

#include <bquad/core/function_ref.hpp>
#include <bquad/core/types.hpp>

namespace bquad::detail {

struct IterativeSolution {
  Vector x;
  /// Relative, in the preconditioner's norm.
  double residual = 0;
};

IterativeSolution conjugate_gradients(FunctionRef<Vector(const Vector&)> matrix,
                                      FunctionRef<Vector(const Vector&)> precondition,
                                      Vector residual, double tolerance, int most_steps);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/numerics/algebra/conjugate_gradients.ipp>
#endif
