#pragma once

// Changes of variable under which the function may be simpler.

#include <bquad/measures/any_measure.hpp>
#include <bquad/models/observations.hpp>
#include <functional>
#include <memory>
#include <string>

namespace bquad::detail {

struct InputMap {
  /// Empty for the user's own inputs.
  std::string name;
  /// The measure of the mapped inputs.
  AnyMeasure measure;
  std::function<Matrix(const Points&)> apply;
  /// The user's length of a unit step on each axis, at the middle of the measure.
  Vector units;
  /// The density of the image of the user's measure over that of `measure`, at mapped points. Empty
  /// if the two are the same.
  std::function<Vector(const Points&)> density_ratio{};

  [[nodiscard]] Vector ratios(const Points& mapped) const;
  [[nodiscard]] Observations mapped(Observations data) const;
};

using SharedMap = std::shared_ptr<const InputMap>;

SharedMap identity_map(const AnyMeasure& measure);

/// Maps each marginal that is neither uniform nor normal to a standard normal. Null if there is no
/// such marginal, or a row lies where the map is not defined.
SharedMap normal_scores(const AnyMeasure& measure, const Matrix& x);

/// Makes a correlated Gaussian standard, by the symmetric root of its correlation matrix, which
/// keeps each new axis closest to the old one. Null for any other measure.
SharedMap decorrelated(const AnyMeasure& measure);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/input_map.ipp>
#endif
