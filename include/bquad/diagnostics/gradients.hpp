#pragma once

// A gradient with the wrong sign, in other units or in another's column predicts the values far
// better once it is multiplied by some factor or moved. A true one needs neither.

#include <bquad/core/warning.hpp>
#include <bquad/models/observations.hpp>
#include <cstdint>
#include <string>
#include <vector>

namespace bquad::detail {

/// Slopes along an input that would suit the values if they were multiplied by a factor, or
/// exchanged with those along another.
struct Contradiction {
  Index axis;
  double factor = 1;
  Index partner = -1;
};

std::vector<Contradiction> find_contradictions(const Observations& data,
                                               const std::vector<Index>& categorical_axes,
                                               std::uint64_t seed);

/// There must be at least one.
Warning contradiction_warning(const std::vector<Contradiction>& found,
                              const std::vector<std::string>& input_names);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/diagnostics/gradients.ipp>
#endif
