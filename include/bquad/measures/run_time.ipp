#pragma once

#include <bquad/measures/run_time.hpp>

namespace bquad {

BQUAD_INLINE Vector RunTimeMeasure::from_unit_cube(const Vector& uniform) const {
  detail::require<Unsupported>(static_cast<bool>(erased_.from_unit_cube),
                               "this measure has no map from the unit cube");
  detail::require_size("uniform", uniform, dimension());
  return erased_.from_unit_cube(uniform);
}

}  // namespace bquad
