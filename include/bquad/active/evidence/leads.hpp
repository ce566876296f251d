#pragma once

// Where a posterior may have peaks besides those that are modelled. All is read from the rows.

#include <bquad/active/evidence/posterior.hpp>
#include <optional>
#include <vector>

namespace bquad::detail {

/// A row that no peak accounts for, and that is the highest in its neighbourhood.
struct Lead {
  Index row;
  /// Whether it is higher than the peaks' Gaussians would have it.
  bool is_high;
  /// Half way to a higher row nearby, if no run shows yet whether a valley parts them.
  std::optional<Vector> probe;
};

/// The likeliest to be on another peak comes first.
std::vector<Lead> find_leads(const ModelledPosterior& posterior, const Survey& survey);

/// Whether the row is high enough to matter, and stands apart from the known mass.
bool may_be_top(const ModelledPosterior& posterior, const Survey& survey, Index row);

/// Points not yet run at which a symmetry would put a peak: along each axis through the highest
/// top, and at one top's offset from another, taken from a third.
Matrix guessed_points(const ModelledPosterior& posterior, const Survey& survey,
                      const Matrix& pending);

/// Whether so many have been found that the rows were too few to show that there are no more.
bool has_too_many_humps(const ModelledPosterior& posterior, const Survey& survey);

/// How much ln Z may gain from peaks that are not found yet, as an sd.
double unfound_mass(const ModelledPosterior& posterior, const Survey& survey);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/evidence/leads.ipp>
#endif
