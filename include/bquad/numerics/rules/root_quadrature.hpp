#pragma once

// The contour integral of Hale, Higham and Trefethen: sqrt(A) ~ A sum_q w_q (A + t_q I)^-1.

#include <bquad/core/types.hpp>

namespace bquad::detail {

struct RootQuadrature {
  Vector shifts;  // ascending
  Vector weights;
  double largest = 0;  // the end of the spectrum that it serves
  /// The largest relative error over the spectrum, by a scan.
  double error = 0;
};

RootQuadrature root_quadrature(double smallest, double largest, Index points);

/// An estimate, which can fall short.
Index root_quadrature_size(double condition_number, double relative_error);

/// Adds points to the estimate until the scan confirms the error, or rounding stops it falling.
RootQuadrature accurate_root_quadrature(double smallest, double largest, double relative_error);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/numerics/rules/root_quadrature.ipp>
#endif
