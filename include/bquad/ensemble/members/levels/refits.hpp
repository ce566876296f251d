#pragma once

// A kernel that was fitted to few rows predicts them far too well, even when they are held out,
// since they chose its lengthscales.

#include <bquad/core/function_ref.hpp>
#include <bquad/ensemble/guards/guards.hpp>

namespace bquad::detail {

/// By how much, in the sd: each row is predicted again after a search that has not seen it. It is 1
/// for a trend, or if the rows are many. `mapped` are what was searched, and `errors_of` gives a
/// hypothesis's held-out errors there.
double refit_ratio(const Hypothesis& hypothesis, const Observations& mapped,
                   const FitOptions& options, FunctionRef<Vector(const Hypothesis&)> errors_of);

/// With the sds of its member's process multiplied by the ratio, for every question.
Answer widened(Answer answer, double ratio);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/levels/refits.ipp>
#endif
