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

/// `rotation` takes the inputs on `axes`, in their spreads, to the new ones.
inline SharedMap turned(const InputMap& map, const std::vector<Index>& axes, const Vector& centre,
                        const Vector& spreads, const Matrix& rotation) {
  const auto turn = [=,
                     forward = Matrix(spreads.cwiseInverse().asDiagonal() * rotation)](Matrix x) {
    x(Eigen::all, axes) = times(centred(x(Eigen::all, axes), centre), forward);
    return x;
  };
  InputMap result{"active directions" + (map.name.empty() ? "" : " of " + map.name),
                  {},
                  [turn, first = map.apply](const Points& x) { return turn(first(x)); },
                  map.units};
  result.units(axes) = map.units(axes).cwiseProduct(spreads);
  result.measure.dimension = map.measure.dimension;
  result.measure.set_unit_cube_map(
      [turn, first = map.measure.from_unit_cube](const Vector& uniform) -> Vector {
        return turn(first(uniform).transpose()).transpose();
      });
  result.carry = [axes, first = map.carry, backward = Matrix(spreads.asDiagonal() * rotation)](
                     const Points& x, const Matrix& gradients) {
    Matrix carried = first(x, gradients);
    carried(Eigen::all, axes) = times(Matrix(carried(Eigen::all, axes)), backward);
    return carried;
  };
  return std::make_shared<const InputMap>(std::move(result));
}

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
  if (!map.measure.from_unit_cube || !map.measure.categorical_axes().empty()) {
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
  const SharedMap result =
      turned(map, axes, mapped.x(Eigen::all, axes).colwise().mean().transpose(), spreads,
             symmetric_eigensystem(transpose_times(changes, changes)).vectors);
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
