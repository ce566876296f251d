#pragma once

// sqrt(A) u with a bound on its error, from one Lanczos run that serves every shift.

#include <bquad/core/progress.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/numerics/rules/root_quadrature.hpp>
#include <vector>

namespace bquad::detail {

/// Multiplies a block of vectors by a symmetric positive definite matrix.
using LinearMap = Closure<Matrix(const Matrix&)>;

struct RootProduct {
  Vector value;
  double error_bound = infinity;
  Index steps = 0;
};

/// sqrt(A) u for each column u. Each is iterated until its bound, confirmed with true residuals, is
/// at most `target`, or for `most_steps`. Each keeps up to `most_kept` vectors of its basis, which
/// saves steps.
std::vector<RootProduct> root_products(const LinearMap& matrix, const RootQuadrature& rule,
                                       const Matrix& vectors, double target, Index most_steps,
                                       Index most_kept = 0, const Progress& progress = {});

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/numerics/algebra/lanczos.ipp>
#endif
