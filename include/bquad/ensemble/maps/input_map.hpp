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
  /// The chain rule: from the user's points and the gradients there, those in the mapped inputs.
  std::function<Matrix(const Points&, Matrix)> carry = [](const Points&, Matrix gradients) {
    return gradients;
  };
  /// The gradient of the density ratio's logarithm, which is the same everywhere.
  Vector ratio_growth{};
  /// Whether it keeps only some sums of the inputs. `measure` is then the user's own, so a
  /// member is integrated at points, and its lengthscales are not those of the inputs.
  bool is_projection = false;

  [[nodiscard]] Vector ratios(const Points& mapped) const;
  [[nodiscard]] Observations mapped(Observations data) const;
};

using SharedMap = std::shared_ptr<const InputMap>;

SharedMap identity_map(const AnyMeasure& measure);

/// Maps each continuous marginal to a standard normal. Of the uncorrelated ones, a uniform stays as
/// it is, and a log-uniform becomes uniform. Null if that changes nothing, or a row lies where the
/// map is not defined.
SharedMap normal_scores(const AnyMeasure& measure, const Matrix& x);

/// Follows the map by making its correlated inputs independent, by the symmetric root of their
/// correlation matrix, which keeps each new axis closest to the old one. Null unless there are
/// some, and they are normal.
SharedMap decorrelated(const InputMap& map);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/maps/input_map.ipp>
#endif
