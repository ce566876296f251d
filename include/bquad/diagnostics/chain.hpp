#pragma once

// How far an average over a random sample or an MCMC chain may be from that over its distribution.

#include <bquad/core/types.hpp>
#include <bquad/core/warning.hpp>
#include <vector>

namespace bquad::detail {

struct ChainError {
  /// Widened as Student's t is, since a short chain knows its own error only roughly.
  double sd = 0;
  std::vector<Warning> warnings{};
};

/// The weights sum to 1, and the values are in the chain's order.
ChainError chain_error(const Vector& values, const Vector& weights);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/diagnostics/chain.ipp>
#endif
