#pragma once

// A function often varies along a few combinations of its inputs, and its gradients show which
// (Constantine, "Active Subspaces"). A kernel can then give the others long lengthscales.

#include <bquad/ensemble/maps/input_map.hpp>

namespace bquad::detail {

/// Follows the map by turning its inputs to the principal axes of the gradients' covariance. Null
/// unless that makes the data clearly more likely. `data` are in the user's inputs.
SharedMap active_directions(const InputMap& map, const Observations& data,
                            const FitOptions& options);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/maps/active_directions.ipp>
#endif
