#pragma once

#include <bquad/core/rows.hpp>
#include <bquad/ensemble/categories.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/table.hpp>
#include <bquad/kernels/erased/differentiated.hpp>
#include <bquad/models/solution.hpp>
#include <bquad/models/warnings.hpp>
#include <cmath>

namespace bquad::detail {

inline void require_usable_gradients(Index rows, const AnyMeasure& measure,
                                     const Settings& settings) {
  const Matrix& given = settings.gradients;
  require(given.rows() == rows && given.cols() == measure.dimension, "gradients is ", given.rows(),
          " x ", given.cols(), ", but must be ", rows, " x ", measure.dimension,
          " as x is, with NaN where a slope is unknown");
  require<Unsupported>(!settings.is_low_rank(),
                       "gradients are given, but the low-rank methods cannot use them; leave the "
                       "method automatic");
  for (Index axis = 0; axis < given.cols(); ++axis) {
    for (Index row = 0; row < rows; ++row) {
      require(std::abs(given(row, axis)) != infinity, "gradients(", row, ", ", axis, ") is ",
              given(row, axis), ", but must be finite, or NaN if it is unknown");
    }
  }
  for (const Index axis : measure.categorical_axes()) {
    require(count_where(rows, [&](Index row) { return is_finite(given(row, axis)); }) == 0,
            "gradients has slopes along ", input_name(axis, settings.input_names),
            ", but that is categorical, so they must be NaN");
  }
  if (settings.model.kernel) {
    static_cast<void>(Differentiated(settings.chosen_kernel(measure), 0));
  }
}

BQUAD_INLINE Table::Table(const Points& points, const ConstBlock& values, const AnyMeasure& measure,
                          const Settings& settings)
    : data(standardised_observations(points, values, settings.fit, measure.dimension)), y(values) {
  const Index dimension = measure.dimension;
  require(settings.input_names.empty() || std::ssize(settings.input_names) == dimension,
          "input_names has ", settings.input_names.size(), " names, but there are ", dimension,
          " inputs");
  require_known_categories(points, measure, settings.input_names);
  settings.require_within_bounds(values);
  if (settings.failed_points.rows() > 0) {
    require_points("failed_points", settings.failed_points, dimension);
  }
  if (settings.gradients.size() > 0) {
    require_usable_gradients(data.size(), measure, settings);
  }
  if (data.noise_given()) {
    stated_noise = data.noise.mean();
    if (data.noise.maxCoeff() < tuning::negligible_noise && !settings.model.kernel &&
        !settings.is_low_rank()) {
      data.noise = Vector();
    }
  }
  places = is_constant(data) || data.size() > most_rows_checked_for_copies ? every_row(data.size())
                                                                           : drop_copies(data);
}

BQUAD_INLINE Matrix Table::x() const { return select_rows(data.x, places); }

}  // namespace bquad::detail
