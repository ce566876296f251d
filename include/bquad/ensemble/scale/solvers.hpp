#pragma once

// Fits hypotheses to the rows. The number of rows changes the solver, and never the hypotheses.

#include <bquad/ensemble/guards/guards.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace bquad::detail {

/// Exact solvers on the subset. A hypothesis that the chosen operator or the rows cannot serve is
/// left out, and if all are, this throws `Unsupported`.
std::vector<Answer> fit_members(const std::vector<Hypothesis>& hypotheses,
                                const std::shared_ptr<const Subset>& subset, Question& question,
                                const Settings& settings);

/// Gives the hypothesis what it can share with the members before it.
Member unfitted(const Hypothesis& hypothesis, const std::shared_ptr<const Subset>& subset,
                const std::vector<Answer>& earlier);

enum class Solver : bool { exact, low_rank };

/// Gives the member its process, and its plateau if it needs one and has none.
std::shared_ptr<const Member> fitted(Member member, Solver solver, const Settings& settings);

/// Nothing, with the reason, if the member cannot be had.
std::optional<Answer> try_member(Member member, Solver solver, Question& question,
                                 const Settings& settings, std::optional<Advice>& refusal);

/// The one member of a model whose low-rank solver the user chose.
Answer fit_chosen_low_rank(const Observations& all, Question& question, const Settings& settings);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/scale/solvers.ipp>
#endif
