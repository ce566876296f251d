#pragma once

#include <algorithm>
#include <bquad/core/errors.hpp>
#include <vector>

namespace bquad::detail {

/// Maps a uniform number to an index with given probabilities.
class Categorical {
 public:
  Categorical() = default;

  explicit Categorical(const Vector& probabilities);

  /// Also rescales `uniform` within the index's share, so that it is uniform again.
  Index pick(double& uniform) const {
    const double level = require_fraction("uniform", uniform) * ends_.back();
    const Index index = std::lower_bound(ends_.begin(), ends_.end(), level) - ends_.begin();
    const double start = index > 0 ? ends_[index - 1] : 0;
    uniform = std::clamp((level - start) / (ends_[index] - start), epsilon, 1 - epsilon);
    return index;
  }

 private:
  std::vector<double> ends_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/numerics/categorical.ipp>
#endif
