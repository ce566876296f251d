#pragma once

// Members are sought on a subset of a large table. Those that matter are then fitted to more rows,
// and any that has still not seen them all is tested on the rest.

#include <bquad/ensemble/average.hpp>
#include <vector>

namespace bquad::detail {

/// Raises the sd to what the member's errors on rows that it has not seen imply.
void allow_for_errors(Answer& answer, double mean_square_error);

/// Weights the first fits, which are on the searched rows, after a test on some of the others.
Average tested_on_the_rest(std::vector<Answer> first_fits, const Observations& all);

/// Each first fit that matters, on all the rows, or on as many as the exact solver takes if it has
/// a plateau. If the rows are a sample of a stream, `streamed_sd` is what a low-rank solver is
/// expected to reach on all of that, and only members that may do better are returned.
std::vector<Answer> extend_members(std::vector<Answer> first_fits, const Observations& all,
                                   Question& question, const Settings& settings,
                                   double streamed_sd = infinity);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/scale/large_table.ipp>
#endif
