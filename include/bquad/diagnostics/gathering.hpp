#pragma once

// A chain or an optimiser gathers its rows where the likelihood is greatest. If the values are
// least there, they are a misfit, such as a chi-square, and no log-likelihood.

#include <bquad/core/types.hpp>
#include <bquad/core/warning.hpp>
#include <vector>

namespace bquad::detail {

/// `points` are in coordinates in which the prior is a standard normal.
std::vector<Warning> gathering_warnings(const Matrix& points, const Vector& log_likelihoods);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/diagnostics/gathering.ipp>
#endif
