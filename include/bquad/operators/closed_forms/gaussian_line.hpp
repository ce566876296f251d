#pragma once

// Means of exp(-(rate (x - x'))^2) under a law on the line, for many rates at once.

#include <bquad/measures/marginal.hpp>

namespace bquad::detail {

/// The Gaussian terms of a kernel on one axis.
struct LineTerms {
  Vector rates;
  double typical_rate;  // that of the heaviest term
};

/// A row for each offset from the law's location, and a column for each rate.
Matrix line_means(const LocalLaw& law, const LineTerms& terms, const Vector& offsets);

/// The double integral for each rate, with x and x' drawn from the two laws.
Vector line_totals(const LocalLaw& outer, const LocalLaw& inner, const LineTerms& terms);

/// The error of the quadrature, from a finer rule at a few points. `shares` weigh the terms.
double line_error(const LocalLaw& law, const LineTerms& terms, const Vector& shares);

// The same three with no quadrature, for normal laws, or a uniform one with itself.

Matrix closed_line_means(const LocalLaw& law, const LineTerms& terms, const Vector& offsets);

Vector closed_line_totals(const LocalLaw& outer, const LocalLaw& inner, const LineTerms& terms);

double closed_line_error(const LocalLaw& law, const LineTerms& terms, const Vector& shares);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/operators/closed_forms/gaussian_line.ipp>
#endif
