#pragma once

#include <algorithm>
#include <bit>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/curves/curve_output.hpp>
#include <bquad/core/columns.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE CurveOutput::CurveOutput(std::shared_ptr<const Curve> curve, Index place)
    : curve_(std::move(curve)),
      place_(place),
      y_(copy_of_column(curve_->model().values, place)),
      weights_(Vector::Ones(1)),
      rows_([this] {
        const CurveModel& model = curve_->model();
        return shared_new<const ComposedRows>(x(), y_, unlinked(model.held_out, model.held_out_sds),
                                              predicted_mean(x()), scenario().fitted_measure(),
                                              settings());
      }) {}

BQUAD_INLINE SharedFunction CurveOutput::in(SharedScenario other) const {
  return shared_new<const CurveOutput>(curve_->in(other), place_);
}

BQUAD_INLINE bool CurveOutput::has_stated_noise() const {
  return curve_->model().stated_noise / table().data.scale / table().data.scale >=
         tuning::negligible_noise;
}

BQUAD_INLINE std::string CurveOutput::name() const {
  const Index count = curve_->model().loadings.rows();
  return text(count, count == 1 ? " shared component" : " shared components",
              link_name(link().kind()));
}

BQUAD_INLINE Interval CurveOutput::bounds() const {
  const auto [lower, upper] = link().range();
  return {std::max(lower, settings().bounds.lower), std::min(upper, settings().bounds.upper)};
}

BQUAD_INLINE Vector CurveOutput::linked(const Matrix& components, Index count) const {
  Vector sum = Vector::Zero(components.rows());
  add_product(sum, components.leftCols(count), As::is,
              curve_->model().loadings.block(0, place_, count, 1), As::is);
  return sum;
}

BQUAD_INLINE Prediction CurveOutput::unlinked(const Matrix& means, const Matrix& sds) const {
  const Vector centre = linked(means, means.cols());
  const Vector reach = combined_sds(curve_->model(), sds, place_);
  return {link().undo(centre), entrywise(link().undo(centre + reach) - link().undo(centre - reach),
                                         [](double span) { return std::abs(span) / 2; })};
}

BQUAD_INLINE Vector CurveOutput::predicted_mean(const Points& points) const {
  const std::shared_ptr<const Matrix> means = curve_->means_at(points);
  return link().undo(linked(*means, means->cols()));
}

BQUAD_INLINE Prediction CurveOutput::predict(const Points& points) const {
  return unlinked(*curve_->means_at(points), *curve_->sds_at(points));
}

// Each pair takes a run of the pool's errors, with signs of its own. So a small pool gives each
// draw the right law over the points and the outputs together.
BQUAD_INLINE Draws CurveOutput::sample(const Points& points, const DrawRequest& request) const {
  const std::shared_ptr<const Matrix> means = curve_->means_at(points);
  return [centre = linked(*means, means->cols()), errors = curve_->errors_at(points, request),
          loadings = copy_of_column(curve_->model().error_loadings, place_), own = link(),
          limits = bounds(), leading = std::ssize(curve_->components()),
          pairs = request.pairs](Index number) {
    const Index start = 2 * pairs * leading;
    const std::uint64_t signs =
        split_mix(static_cast<std::uint64_t>(number / 2) + split_mix_increment);
    Vector values = centre;
    add_product(values, errors->middleCols(number * leading, leading), As::is,
                loadings.head(leading), As::is);
    for (Index shape = 0; shape < loadings.size() - leading; ++shape) {
      const bool is_reversed =
          ((signs >> static_cast<unsigned>(shape)) + static_cast<std::uint64_t>(number)) % 2 == 1;
      add_multiple(values.data(), (is_reversed ? -1 : 1) * loadings[leading + shape],
                   column_of(*errors, start + (number / 2 + shape) % (errors->cols() - start)),
                   values.size());
    }
    return entrywise(own.undo(std::move(values)), [&](double value) {
      return std::min(std::max(value, limits.lower), limits.upper);
    });
  };
}

BQUAD_INLINE Index CurveOutput::affordable_points(Index evaluations) const {
  const Index count = std::min(
      leader().affordable_points(evaluations),
      tuning::curve_mean_points / (evaluations == 1 ? 1 : tuning::curve_thinning * evaluations));
  return static_cast<Index>(std::bit_floor(
      static_cast<std::size_t>(std::max(count, tuning::draw_base_points * tuning::mean_parts))));
}

BQUAD_INLINE Index CurveOutput::shared_points() const { return tuning::shared_mean_points; }

// The leading components' own integrals, by the link's mean slope.
BQUAD_INLINE ComposedFunction::Control CurveOutput::control(const WeightedPoints& set,
                                                            const Vector& values) const {
  const Index leading = std::ssize(curve_->components());
  const Index probes = std::min(values.size(), tuning::shared_mean_points);
  const double slope =
      sum_of(probes, [&](Index row) { return set.weights[row] * link().slope_at(values[row]); }) /
      std::max(set.weights.head(probes).sum(), epsilon);
  Control known{
      slope *
      in_parallel([&](const Points& some) { return linked(*curve_->means_at(some), leading); },
                  set.points)};
  for (Index place = 0; place < leading; ++place) {
    const Estimate own = curve_->components()[place]->integral(false);
    const double loading = slope * curve_->model().loadings(place, place_) / measure().mass;
    known.mean += loading * own.mean;
    known.sd = std::hypot(
        known.sd, slope * curve_->model().error_loadings(place, place_) / measure().mass * own.sd);
    known.numerical_error = std::hypot(known.numerical_error, loading * own.numerical_error);
  }
  known.sd = std::max(known.sd, known.numerical_error);
  return known;
}

}  // namespace bquad::detail
