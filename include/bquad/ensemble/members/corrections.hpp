#pragma once

// Which members a level has that correct a cheaper one.

#include <bquad/ensemble/members/baseline.hpp>
#include <vector>

namespace bquad::detail {

/// None if the baseline does not help. `alone` is the least loss of a kernel without it.
std::vector<Answer> fit_corrections(const Baseline& baseline, const Observations& all, double alone,
                                    Question& question, const Settings& settings);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/corrections.ipp>
#endif
