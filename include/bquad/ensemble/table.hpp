#pragma once

#include <bquad/ensemble/settings.hpp>
#include <optional>
#include <vector>

namespace bquad::detail {

/// The rows that a model was fitted to.
struct Table {
  /// Checks and standardises them.
  Table(const Points& points, const ConstBlock& values, const AnyMeasure& measure,
        const Settings& settings);

  /// The user's points.
  [[nodiscard]] Matrix x() const;

  /// Without the copies of noise-free rows.
  Observations data;
  /// For each of the user's rows, its place in `data`.
  std::vector<Index> places;
  /// The user's values.
  Vector y;
  /// The mean of the stated noise, in the units of `data`. It is left out of `data` if negligible.
  std::optional<double> stated_noise;
  /// About what else was given with the rows.
  std::vector<Warning> warnings{};
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/table.ipp>
#endif
