#pragma once

// Shapley effects (Owen, 2014; Song, Nelson and Staum, 2016), which suit dependent inputs too.

#include <bquad/analysis/quantity.hpp>
#include <bquad/ensemble/ensemble.hpp>
#include <vector>

namespace bquad::detail {

std::vector<Quantity> shapley_effects(const Ensemble& ensemble, const Quantity& unexplained);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/indices/shapley.ipp>
#endif
