#pragma once

#include <bquad/core/rows.hpp>
#include <bquad/measures/joint.hpp>

namespace bquad {

BQUAD_INLINE detail::AnyMeasure Joint::joined(const detail::AnyMeasure& first,
                                              const detail::AnyMeasure& second,
                                              std::vector<Index> first_axes) {
  detail::require<Unsupported>(first.from_unit_cube && second.from_unit_cube,
                               "each part of a Joint needs a map from the unit cube, which a "
                               "Density lacks");
  detail::AnyMeasure joint;
  joint.dimension = first.dimension + second.dimension;
  if (first_axes.empty()) {
    first_axes = detail::every_row(first.dimension);
  }
  std::vector<Index> others = detail::every_row(joint.dimension);
  for (const Index axis : first_axes) {
    detail::require(std::erase(others, axis) == 1, "first_axes has ", axis,
                    ", but must hold distinct columns from 0 to ", joint.dimension - 1);
  }
  detail::require(std::ssize(first_axes) == first.dimension, "first_axes has ", first_axes.size(),
                  " columns, but the first measure has ", first.dimension, " inputs");
  joint.parts = {first, second};
  joint.part_axes = {first_axes, others};
  joint.set_unit_cube_map(
      [=, lead = first.from_unit_cube, rest = second.from_unit_cube](const Vector& uniform) {
        Vector point(uniform.size());
        point(first_axes) = lead(uniform.head(std::ssize(first_axes)));
        point(others) = rest(uniform.tail(std::ssize(others)));
        return point;
      });
  if (first.factors() && second.factors()) {
    std::vector<Marginal> marginals;
    for (Index axis = 0; axis < joint.dimension; ++axis) {
      marginals.push_back(*joint.marginal(axis));
    }
    joint = detail::erase_measure(Independent(marginals));
  }
  joint.mass = detail::times_mass(first.mass, second.mass);
  return joint;
}

BQUAD_INLINE Vector Joint::from_unit_cube(const Vector& uniform) const {
  detail::require_size("uniform", uniform, dimension());
  return erased_.from_unit_cube(uniform);
}

}  // namespace bquad
