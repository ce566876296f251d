#pragma once

// Inputs that move together in the rows but not in the measure. The rows then lie on a line or a
// surface, any number of functions agree on it, and no held-out row can tell them apart.

#include <bquad/core/types.hpp>
#include <bquad/core/warning.hpp>
#include <string>
#include <vector>

namespace bquad::detail {

struct Collinearity {
  /// The inputs that the others determine in the rows.
  std::vector<Index> axes;
  /// The greatest share of such an input's variance that is its own in the measure.
  double unseen_share = 0;

  [[nodiscard]] std::vector<Warning> warnings(const std::vector<std::string>& input_names) const;
};

/// `probes` follow the measure.
Collinearity find_collinearity(const Matrix& x, const Matrix& probes);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/diagnostics/collinearity.ipp>
#endif
