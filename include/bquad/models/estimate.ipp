#pragma once

#include <algorithm>
#include <bquad/core/errors.hpp>
#include <bquad/models/estimate.hpp>
#include <bquad/numerics/functions/special.hpp>

namespace bquad {

BQUAD_INLINE Interval Estimate::interval(double probability) const {
  const double tail = (1 - detail::require_fraction("probability", probability)) / 2;
  const double half_width = -sd * detail::student_quantile(tail, degrees_of_freedom);
  return {std::max(mean - half_width, bounds.lower), std::min(mean + half_width, bounds.upper)};
}

BQUAD_INLINE Prediction detail::with_normal_interval(Prediction prediction) {
  const double reach = normal_quantile(0.975);
  prediction.lower = prediction.upper = prediction.mean;
  for (Index row = 0; row < prediction.mean.size(); ++row) {
    prediction.lower[row] -= reach * prediction.sd[row];
    prediction.upper[row] += reach * prediction.sd[row];
  }
  return prediction;
}

}  // namespace bquad
