#pragma once

// Which inputs matter. The inputs must be independent.

#include <bquad/analysis/quantity.hpp>
#include <bquad/ensemble/ensemble.hpp>
#include <string_view>
#include <vector>

namespace bquad::detail {

/// Throws `Unsupported`, naming the question, unless they are, and the measure's mass is 1.
void require_independent_inputs(std::string_view question, const AnyMeasure& measure);

Sensitivity sobol_indices(const Ensemble& ensemble, const Quantity& unexplained);

/// The function's mean with one input held at each of these values.
std::vector<Quantity> main_effect(const Ensemble& ensemble, Index input, const Vector& values);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/indices/sensitivity.ipp>
#endif
