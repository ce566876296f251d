#pragma once

// Which members the default model has for a table. Cheap searches say which are worth fitting; the
// weights are decided later, by one rule for all.

#include <bquad/ensemble/members/member.hpp>
#include <bquad/ensemble/settings.hpp>
#include <vector>

namespace bquad::detail {

/// Searches on `searched`, a subset of `all`. In each map, the unwarped hypotheses come first.
std::vector<Hypothesis> propose_hypotheses(const Observations& all, const Observations& searched,
                                           const AnyMeasure& measure, const Settings& settings);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/hypotheses.ipp>
#endif
