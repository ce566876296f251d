#pragma once

// Which inputs matter. The inputs must be independent.

#include <bquad/analysis/quantity.hpp>
#include <bquad/ensemble/ensemble.hpp>
#include <vector>

namespace bquad::detail {

Sensitivity sobol_indices(const Ensemble& ensemble);

/// The function's mean with one input held at each of these values.
std::vector<Quantity> main_effect(const Ensemble& ensemble, Index input, const Vector& values);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/sensitivity.ipp>
#endif
