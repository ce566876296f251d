#pragma once

// Shapley effects (Owen, 2014; Song, Nelson and Staum, 2016), which suit dependent inputs too.

#include <bquad/analysis/output/statistic.hpp>
#include <vector>

namespace bquad::detail {

/// For each input, as a share of the function's variance.
std::vector<Statistic> shapley_statistics(const FittedFunction& function);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/indices/shapley.ipp>
#endif
