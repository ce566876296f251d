#pragma once

#include <algorithm>
#include <bit>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/functions/derived_function.hpp>
#include <bquad/core/columns.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/constants.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE std::vector<Index> rows_with_values(const ConstBlock& ys) {
  std::vector<Index> rows = every_row(ys.rows());
  std::erase_if(rows, [&](Index row) {
    for (Index column = 0; column < ys.cols(); ++column) {
      if (is_finite(ys(row, column))) {
        return false;
      }
    }
    return true;
  });
  return rows;
}

BQUAD_INLINE DerivedFunction::DerivedFunction(RunSummary summary, OutputsIn outputs_in,
                                              const Matrix& x, const Matrix& ys,
                                              SharedScenario scenario)
    : scenario_(std::move(scenario)), outputs_(outputs_in(scenario_)) {
  const std::vector<Index> kept = rows_with_values(ys);
  const Settings& first = outputs_.front()->settings();
  definition_ = shared_new<const Definition>(
      Definition{std::move(summary), std::move(outputs_in), select_rows(x, kept),
                 Settings({.seed = first.fit.seed,
                           .memory_budget = first.fit.memory_budget,
                           .input_names = first.input_names}),
                 Vector::Constant(tuning::derived_batches, 1.0 / tuning::derived_batches)});
  rows_ = derived_rows(select_rows(ys, kept));
}

BQUAD_INLINE DerivedFunction::DerivedFunction(const DerivedFunction& base, SharedScenario scenario)
    : scenario_(std::move(scenario)),
      outputs_(base.definition_->outputs_in(scenario_)),
      definition_(base.definition_),
      rows_(base.rows_) {}

BQUAD_INLINE SharedFunction DerivedFunction::in(SharedScenario other) const {
  return shared_new<const DerivedFunction>(*this, std::move(other));
}

// A missing value is its prediction with the error of another row, so that errors keep their size.
BQUAD_INLINE std::shared_ptr<const ComposedRows> DerivedFunction::derived_rows(Matrix ys) const {
  Matrix predictions(ys.rows(), ys.cols());
  for (Index column = 0; column < ys.cols(); ++column) {
    const FittedFunction& output = *outputs_[column];
    const Vector own = output.held_out(output.table().places).mean;
    const Vector others = own.size() < ys.rows() ? output.predicted_mean(x()) : Vector();
    const auto [lower, upper] = output.bounds();
    for (Index row = 0, known = 0; row < ys.rows(); ++row) {
      if (is_finite(ys(row, column))) {
        predictions(row, column) = own[known++];
      } else {
        const Index donor = row % own.size();
        predictions(row, column) = std::clamp(others[row], lower, upper);
        ys(row, column) = std::clamp(others[row] + output.y()[donor] - own[donor], lower, upper);
      }
      predictions(row, column) = std::clamp(predictions(row, column), lower, upper);
    }
  }
  const Vector values = definition_->summary(ys);
  const Vector means = definition_->summary(predictions);
  const Vector errors = values - means;
  const Vector sds =
      Vector::Constant(values.size(), std::hypot(column_spreads(errors)[0], errors.mean()));
  return shared_new<const ComposedRows>(x(), values, Prediction{means, sds}, predicted_mean(x()),
                                        scenario_->fitted_measure(), settings());
}

BQUAD_INLINE bool DerivedFunction::has_stated_noise() const {
  return std::any_of(outputs_.begin(), outputs_.end(),
                     std::mem_fn(&FittedFunction::has_stated_noise));
}

BQUAD_INLINE bool DerivedFunction::is_fair_sample() const {
  return std::all_of(outputs_.begin(), outputs_.end(), [&](const SharedFunction& output) {
    return output->x().rows() == x().rows() && output->is_fair_sample();
  });
}

BQUAD_INLINE std::vector<Warning> DerivedFunction::warnings() const {
  std::vector<Warning> all;
  for (const SharedFunction& output : outputs_) {
    if (output->y().minCoeff() < output->y().maxCoeff() || outputs_.size() == 1) {
      warn_all(all, output->warnings());
    }
  }
  return all;
}

BQUAD_INLINE std::string DerivedFunction::name() const {
  return text("a function of ", outputs_.size(), outputs_.size() == 1 ? " output" : " outputs");
}

BQUAD_INLINE Vector DerivedFunction::predicted_mean(const Points& points) const {
  const Index block = std::max<Index>(tuning::derived_block_values / std::ssize(outputs_), 1);
  Vector values(points.rows());
  for (Index first = 0; first < points.rows(); first += block) {
    Matrix runs(std::min(block, points.rows() - first), std::ssize(outputs_));
    for (Index column = 0; column < runs.cols(); ++column) {
      Vector own = outputs_[column]->predicted_mean(points.middleRows(first, runs.rows()));
      transform_entries(own, [limits = outputs_[column]->bounds()](double value) {
        return std::clamp(value, limits.lower, limits.upper);
      });
      set_column(runs, column, own);
    }
    values.segment(first, runs.rows()) = definition_->summary(runs);
  }
  return values;
}

BQUAD_INLINE Prediction DerivedFunction::predict(const Points& points) const {
  Prediction prediction{predicted_mean(points), Vector::Zero(points.rows())};
  const double scale = table().data.scale;
  for (Index first = 0; first < points.rows(); first += tuning::draw_base_points) {
    const Index size = std::min(tuning::draw_base_points, points.rows() - first);
    const Draws draws =
        sample(points.middleRows(first, size), {settings().fit.seed, 0, tuning::draw_pairs, 0});
    for (Index column = 0; column < 2 * tuning::draw_pairs; ++column) {
      const Vector drawn = draws(column);
      for (Index row = 0; row < size; ++row) {
        prediction.sd[first + row] += square((drawn[row] - prediction.mean[first + row]) / scale);
      }
    }
  }
  transform_entries(prediction.sd, [=](double squares) {
    return scale * std::sqrt(squares / (2 * tuning::draw_pairs));
  });
  return prediction;
}

BQUAD_INLINE Draws DerivedFunction::sample(const Points& points, const DrawRequest& request) const {
  std::vector<Draws> of_outputs;
  for (const SharedFunction& output : outputs_) {
    of_outputs.push_back(output->sample(points, request));
  }
  return
      [each = std::move(of_outputs), definition = definition_, rows = points.rows()](Index number) {
        Matrix runs(rows, std::ssize(each));
        for (Index column = 0; column < runs.cols(); ++column) {
          set_column(runs, column, each[column](number));
        }
        return definition->summary(runs);
      };
}

BQUAD_INLINE Index DerivedFunction::affordable_points(Index evaluations) const {
  Index count = tuning::derived_mean_values / (std::ssize(outputs_) * evaluations);
  for (const SharedFunction& output : outputs_) {
    count = std::min(count, output->affordable_points(evaluations));
  }
  return static_cast<Index>(std::bit_floor(
      static_cast<std::size_t>(std::max(count, tuning::draw_base_points * tuning::mean_parts))));
}

}  // namespace bquad::detail
