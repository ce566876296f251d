#pragma once

#include <bquad/measures/run_time.hpp>

namespace bquad {

BQUAD_INLINE std::optional<Marginal> RunTimeMeasure::known_marginal(Index axis) const {
  detail::require(axis >= 0 && axis < dimension(), "axis is ", axis, ", but the dimension is ",
                  dimension());
  const Marginal* law = erased_.marginal(axis);
  return law != nullptr ? std::optional(*law) : std::nullopt;
}

BQUAD_INLINE std::vector<double> RunTimeMeasure::levels(Index axis) const {
  const std::optional<Marginal> law = known_marginal(axis);
  return law ? detail::local_law(*law).atoms.nodes : std::vector<double>();
}

BQUAD_INLINE Vector RunTimeMeasure::from_unit_cube(const Vector& uniform) const {
  detail::require<Unsupported>(static_cast<bool>(erased_.from_unit_cube),
                               "this measure has no map from the unit cube");
  detail::require_size("uniform", uniform, dimension());
  return erased_.from_unit_cube(uniform);
}

}  // namespace bquad
