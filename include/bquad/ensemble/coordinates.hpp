#pragma once

// Changes of variable that leave the integral as it is, but may suit a stationary kernel better.

#include <bquad/measures/any_measure.hpp>
#include <functional>
#include <optional>
#include <string>

namespace bquad::detail {

struct Coordinates {
  /// Empty for the user's own.
  std::string name;
  AnyMeasure measure;
  std::function<Matrix(const Points&)> map;
  /// The user's length of a unit step on each axis, at the middle of the measure.
  Vector units;
};

Coordinates raw_coordinates(const AnyMeasure& measure);

/// Maps each marginal that is neither uniform nor normal to a standard normal. Nothing, if there is
/// no such marginal or a point lies where the map is not defined.
std::optional<Coordinates> normal_scores(const AnyMeasure& measure, const Matrix& x);

/// Makes a correlated Gaussian standard, by the symmetric root of its correlation matrix, which
/// keeps each new axis closest to the old one.
std::optional<Coordinates> decorrelated(const AnyMeasure& measure);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/coordinates.ipp>
#endif
