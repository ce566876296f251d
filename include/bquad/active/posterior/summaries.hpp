#pragma once

// What follows from a modelled posterior, by importance sampling: the evidence, and draws.

#include <bquad/active/posterior/posterior.hpp>
#include <cstdint>
#include <optional>

namespace bquad::detail {

/// It warns if ln Z is far from an `earlier` `log_mass`. Throws `std::runtime_error` if there is no
/// mass.
Estimate posterior_evidence(const ModelledPosterior& posterior, const Survey& survey,
                            std::optional<double> earlier, std::uint64_t seed);

/// In the user's coordinates.
Matrix posterior_draws(const ModelledPosterior& posterior, const Survey& survey, Index count,
                       std::uint64_t seed);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/posterior/summaries.ipp>
#endif
