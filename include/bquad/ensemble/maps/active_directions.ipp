#pragma once

#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/maps/active_directions.hpp>
#include <bquad/ensemble/search/selection.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/algebra/eigensystem.hpp>
#include <cmath>
#include <memory>
#include <vector>

namespace bquad::detail {

/// Of the RBF kernel, for slopes along `axes` that were taken over these steps.
inline double smooth_loss(const InputMap& map, const Observations& data,
                          const std::vector<Index>& axes, const Vector& steps,
                          const FitOptions& options) {
  const auto view = view_of(map.mapped(data), map);
  const Vector stretches = quotients_of(select_rows(slope_steps(view->data), axes), steps);
  const double rows =
      static_cast<double>(data.count() - data.size()) / static_cast<double>(axes.size());
  return Selection(options, data.count()).start_family(view, radial_family(data.x.cols())) -
         rows * logarithms_of(stretches).sum();
}

BQUAD_INLINE SharedMap active_directions(const InputMap& map, const Observations& data,
                                         const FitOptions& options) {
  if (!map.measure().from_unit_cube || !map.measure().categorical_axes().empty()) {
    return nullptr;
  }
  const Observations mapped = map.mapped(data);
  // A lengthscale is stated along an input, which therefore keeps its direction.
  const std::vector<Index> axes = rows_where(mapped.gradients.cols(), [&](Index axis) {
    return !options.fixed_lengthscales.contains(axis) &&
           count_where(mapped.size(),
                       [&](Index row) { return is_finite(mapped.gradients(row, axis)); }) > 0;
  });
  const auto count = std::ssize(axes);
  const Matrix known = select_columns(mapped.gradients, axes);
  const std::vector<Index> rows =
      rows_where(known.rows(), [&](Index row) { return all_finite(copy_of_row(known, row)); });
  if (count < 2 || std::ssize(rows) < tuning::gradients_per_direction * count) {
    return nullptr;
  }
  const Vector spreads = select_rows(slope_steps(mapped), axes);
  const Matrix slopes = scaled_columns(select_rows(known, rows), spreads);
  // About their mean, since a kernel fits a plane at any lengthscale.
  const Matrix changes = centred(slopes, centroid_of(slopes));
  InputChanges rotated = map.changes();
  rotated.sums = {axes, centroid_of(select_columns(mapped.x, axes)), spreads,
                  symmetric_eigensystem(transpose_times(changes, changes)).vectors};
  const SharedMap result = input_map(map.source(), rotated);
  const Observations trial =
      data.rows(rows).at_most(std::max<Index>(first_stage_size / (count + 1), 2), options.seed);
  // Each angle was fitted to the same gradients, and pays Akaike's nat.
  const double lead = tuning::clear_lead + static_cast<double>(count * (count - 1)) / 2;
  return smooth_loss(*result, trial, axes, Vector::Ones(count), options) + lead <
                 smooth_loss(map, trial, axes, spreads, options)
             ? result
             : nullptr;
}

}  // namespace bquad::detail
