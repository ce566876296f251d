#pragma once

// What follows from a modelled posterior, by importance sampling: the evidence, and draws.

#include <bquad/active/evidence/posterior.hpp>
#include <bquad/models/estimate.hpp>
#include <cstdint>
#include <optional>
#include <set>

namespace bquad::detail {

/// What the search knows, and the rows alone do not show.
struct SearchHistory {
  /// What ln Z was taken to be before the last eighth of the rows, if it was modelled by then.
  std::optional<double> earlier_log_mass;
  /// The rows that climbs have passed.
  std::set<Index> climbed;
};

/// Throws `std::runtime_error` if there is no mass.
Estimate posterior_evidence(const ModelledPosterior& posterior, const Survey& survey,
                            const SearchHistory& history, std::uint64_t seed);

/// In the user's coordinates.
Matrix posterior_draws(const ModelledPosterior& posterior, const Survey& survey, Index count,
                       std::uint64_t seed);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/evidence/summaries.ipp>
#endif
