#pragma once

// What follows from a modelled posterior, by importance sampling: the evidence, and draws.

#include <bquad/active/evidence/posterior.hpp>
#include <cstdint>
#include <optional>

namespace bquad::detail {

/// It doubts a ln Z that has moved from an `earlier` `log_mass`. Throws `std::runtime_error` if
/// there is no mass.
Estimate posterior_evidence(const ModelledPosterior& posterior, const Survey& survey,
                            std::optional<double> earlier, std::uint64_t seed);

/// In the user's coordinates.
Matrix posterior_draws(const ModelledPosterior& posterior, const Survey& survey, Index count,
                       std::uint64_t seed);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/evidence/summaries.ipp>
#endif
