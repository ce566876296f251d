#pragma once

// Fits hypotheses to the rows. The number of rows changes the solver, and never the hypotheses.

#include <bquad/ensemble/guards.hpp>
#include <memory>
#include <vector>

namespace bquad::detail {

/// Exact solvers on the subset. A hypothesis that the chosen operator or the rows cannot serve is
/// left out, and if all are, this throws `Unsupported`.
std::vector<Answer> fit_members(const std::vector<Hypothesis>& hypotheses,
                                const std::shared_ptr<const Subset>& subset, Question& question,
                                const Settings& settings);

/// The members that matter, each on as many rows of `all` as makes its sd least: every row by least
/// squares or a low-rank solver, or as many as the exact solver takes.
std::vector<Answer> extend_members(const std::vector<Answer>& pilots, const Observations& all,
                                   Question& question, const Settings& settings);

/// The one member of a model whose low-rank solver the user chose.
Answer fit_chosen_low_rank(const Observations& all, Question& question, const Settings& settings);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/solvers.ipp>
#endif
