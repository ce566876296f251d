#pragma once

#include <bquad/core/types.hpp>

namespace bquad::detail {

/// A matrix is nearly scores times loadings'. The columns of both are orthogonal, those of the
/// loadings have a length of 1, and the largest come first.
struct PrincipalComponents {
  Matrix scores;
  Matrix loadings;
};

/// At most so many, and none that is rounding beside columns with an sd of 1. The cost is linear in
/// the matrix's size (Halko, Martinsson and Tropp, 2011).
PrincipalComponents principal_components(const Matrix& values, Index most);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/curves/components.ipp>
#endif
