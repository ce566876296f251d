#pragma once

#include <bquad/numerics/categorical.hpp>
#include <numeric>

namespace bquad::detail {

BQUAD_INLINE Categorical::Categorical(const Vector& probabilities) : ends_(probabilities.size()) {
  std::partial_sum(probabilities.begin(), probabilities.end(), ends_.begin());
}

}  // namespace bquad::detail
