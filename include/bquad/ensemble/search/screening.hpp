#pragma once

// Finds the few inputs that matter among many, so that the kernels need not pay for the others.

#include <bquad/ensemble/search/selection.hpp>
#include <vector>

namespace bquad::detail {

/// Ascending. Empty if the rows do not clearly show that most of the inputs are idle.
std::vector<Index> inputs_that_matter(const View& view, const FitOptions& options);

/// The inputs that a kernel ignores, but along which its residuals have a slope or a bend.
std::vector<Index> overlooked_inputs(const Hyperparameters& found, const Observations& data);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/search/screening.ipp>
#endif
