#pragma once

// The family of kernels and trends: which maps, inputs and rows they are sought on.

#include <bquad/ensemble/members/family.hpp>
#include <vector>

namespace bquad::detail {

/// Searches on `searched`, a subset of `all`. In each map, the unwarped hypotheses come first.
std::vector<Hypothesis> propose_hypotheses(const Observations& all, const Observations& searched,
                                           const AnyMeasure& measure, const Settings& settings);

/// Their members, with exact solvers on at most so many of the rows.
std::vector<Answer> fit_on_subset(const Observations& data, Index most_rows, Question& question,
                                  const Settings& settings);

/// The share of a fit's time that is spent before any gradients are used.
double share_of_values(const Fitting& fitting);

void add_kernels_and_trends(Fitting& fitting);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/joint_search.ipp>
#endif
