#pragma once

#include <bquad/core/errors.hpp>
#include <bquad/models/estimate.hpp>
#include <bquad/numerics/special.hpp>

namespace bquad {

BQUAD_INLINE Interval Estimate::interval(double probability) const {
  const double tail = (1 - detail::require_fraction("probability", probability)) / 2;
  const double half_width = -sd * detail::student_quantile(tail, degrees_of_freedom);
  return {mean - half_width, mean + half_width};
}

}  // namespace bquad
