#pragma once

#include <bquad/analysis/functions/fitted_function.hpp>

namespace bquad::detail {

/// The mean of one function in one scenario less that in another. Most of its error is common to
/// both, and cancels.
Estimate mean_difference(const FittedFunction& a, const FittedFunction& b, bool with_scatter);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/functions/difference.ipp>
#endif
