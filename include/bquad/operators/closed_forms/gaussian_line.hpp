#pragma once

// Means of exp(-(rate (x - x'))^2) under a law on the line, for many rates at once.

#include <bquad/measures/marginal.hpp>

namespace bquad::detail {

/// The Gaussian terms of a kernel on one axis.
struct LineTerms {
  Vector rates;
  double typical_rate;  // that of the heaviest term
};

inline constexpr double usual_grading = 2.2;

/// A row for each offset from the law's location, and a column for each rate.
Matrix line_means(const LocalLaw& law, const LineTerms& terms, const Vector& offsets,
                  double ratio = usual_grading);

/// The double integral for each rate, with x and x' drawn from the two laws.
Vector line_totals(const LocalLaw& outer, const LocalLaw& inner, const LineTerms& terms);

/// The error of the quadrature, from a finer rule at a few points. `shares` weigh the terms.
double line_error(const LocalLaw& law, const LineTerms& terms, const Vector& shares);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/operators/closed_forms/gaussian_line.ipp>
#endif
