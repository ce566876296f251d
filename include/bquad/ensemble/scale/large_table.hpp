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

/// Each first fit that matters, on as many rows of `all` as makes its sd least: every row by least
/// squares or a low-rank solver, or as many as the exact solver takes.
std::vector<Answer> extend_members(std::vector<Answer> first_fits, const Observations& all,
                                   Question& question, const Settings& settings);

/// The best few trends among them, on every row of `all`.
std::vector<Answer> extend_trends(const std::vector<Answer>& first_fits, const Observations& all,
                                  Question& question, const Settings& settings);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/scale/large_table.ipp>
#endif
