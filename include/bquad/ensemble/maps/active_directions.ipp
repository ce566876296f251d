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
  const Vector stretches = slope_steps(view->data)(axes).cwiseQuotient(steps);
  const double rows =
      static_cast<double>(data.count() - data.size()) / static_cast<double>(axes.size());
  return Selection(options, data.count()).start_family(view, radial_family(data.x.cols())) -
         rows * stretches.array().log().sum();
}

BQUAD_INLINE SharedMap active_directions(const InputMap& map, const Observations& data,
                                         const FitOptions& options) {
  if (!map.measure().from_unit_cube || !map.measure().categorical_axes().empty()) {
    return nullptr;
  }
  const Observations mapped = map.mapped(data);
  std::vector<Index> axes =
      rows_where(mapped.gradients.unaryExpr(&is_finite).colwise().any().transpose());
  // A lengthscale is stated along an input, which therefore keeps its direction.
  std::erase_if(axes, [&](Index axis) { return options.fixed_lengthscales.contains(axis); });
  const auto count = std::ssize(axes);
  const Matrix known = mapped.gradients(Eigen::all, axes);
  std::vector<Index> rows = rows_where(known.unaryExpr(&is_finite).rowwise().all());
  if (count < 2 || std::ssize(rows) < tuning::gradients_per_direction * count) {
    return nullptr;
  }
  const Vector spreads = slope_steps(mapped)(axes);
  const Matrix slopes = select_rows(known, rows) * spreads.asDiagonal();
  // About their mean, since a kernel fits a plane at any lengthscale.
  const Matrix changes = centred(slopes, slopes.colwise().mean().transpose());
  InputChanges rotated = map.changes();
  rotated.sums = {axes, mapped.x(Eigen::all, axes).colwise().mean().transpose(), spreads,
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
