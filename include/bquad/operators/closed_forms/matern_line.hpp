#pragma once

// Closed forms for a Matern kernel on a line, k = (c0 + c1 t + c2 t^2) exp(-t), arranged so that no
// lengthscale makes them cancel or overflow.

#include <array>

namespace bquad::detail {

using MaternPolynomial = std::array<double, 3>;

/// z at `x` under U[0, width], with both in units of t.
double matern_box_mean(const MaternPolynomial& c, double x, double width);

/// Z = 2/width^2 times the integral of (width - t) k(t).
double matern_box_total(const MaternPolynomial& c, double width);

/// z at `x` under N(0, sd^2), with both in units of t.
double matern_normal_mean(const MaternPolynomial& c, double x, double sd);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/operators/closed_forms/matern_line.ipp>
#endif
