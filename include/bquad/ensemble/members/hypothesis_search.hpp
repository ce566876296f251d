#pragma once

// Kernels, polynomials and sinusoids are sought together: they share their maps and warps, and an
// exact trend spares the search for kernels. The weights are decided later, by one rule for all.

#include <bquad/ensemble/members/family.hpp>
#include <vector>

namespace bquad::detail {

/// Searches maps whose likelihoods can be compared, on `searched`, a subset of `all`. The kernels
/// see only `kept_axes`, unless that is empty. The unwarped hypotheses come first.
std::vector<Hypothesis> search_hypotheses(const Observations& all, const Observations& searched,
                                          const std::vector<SharedMap>& maps,
                                          const std::vector<Index>& kept_axes,
                                          const Settings& settings);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/hypothesis_search.ipp>
#endif
