#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/functions/composed_function.hpp>
#include <bquad/analysis/output/plain_sample.hpp>
#include <bquad/core/columns.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/models/solution.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE ComposedRows::ComposedRows(const Matrix& points, const Vector& values,
                                        Prediction predictions, const Vector& fitted,
                                        const AnyMeasure& measure, const Settings& settings)
    : table(points, values, measure, settings) {
  Observations& data = table.data;
  // Values that span many orders of magnitude would lose their least to an offset.
  if (std::abs(data.offset) < values.maxCoeff() - values.minCoeff()) {
    data.offset = 0;
    data.y = data.uncentred;
  }
  held_out = {Vector(data.size()), Vector(data.size())};
  double left = 0;
  for (Index row = 0; row < values.size(); ++row) {
    held_out.mean[table.places[row]] = predictions.mean[row];
    held_out.sd[table.places[row]] = predictions.sd[row];
    left += (values[row] - predictions.mean[row]) / data.scale *
            ((values[row] - fitted[row]) / data.scale);
    predictions.mean[row] = (predictions.mean[row] - values[row]) / data.scale;
    predictions.sd[row] /= data.scale;
  }
  summarise_leave_one_out(fit, predictions, Vector::Zero(values.size()));
  // The part of a held-out error that the fit leaves is what it takes for noise.
  fit.noise_variance =
      std::clamp(left / static_cast<double>(values.size()), 0.0, square(fit.leave_one_out_rmse));
}

BQUAD_INLINE ComposedFunction::ComposedFunction() : mean_([this] { return find_mean(); }) {}

BQUAD_INLINE Prediction ComposedFunction::held_out(const std::vector<Index>& places) const {
  return {select_rows(rows().held_out.mean, places), select_rows(rows().held_out.sd, places)};
}

BQUAD_INLINE Estimate ComposedFunction::find_mean() const {
  const auto set =
      scenario().points_for_law(std::min(affordable_points(1), tuning::composed_mean_points));
  Vector values =
      in_parallel([&](const Points& some) { return predicted_mean(some); }, set->points);
  const Control known = control(*set, values);
  add_multiple(values.data(), -1, known.values.data(), known.values.size());
  const SampledMean rest = sampled_mean(values, set->weights, measure());

  const auto few = scenario().points_for_law(tuning::shared_draw_points);
  const Vector& weights = few->weights;
  const double of_mean = weights.dot(mean_at(few->points));
  double squares = 0;
  for (Index batch = 0; batch < batches(); ++batch) {
    const Matrix drawn = draw(batch, few->points, 0);
    squares +=
        sum_of(drawn.cols(),
               [&](Index column) {
                 return square(dot(column_of(drawn, column), weights.data(), weights.size()) -
                               of_mean);
               }) /
        static_cast<double>(drawn.cols() * batches());
  }
  const double scale = table().data.scale;
  const auto count = static_cast<double>(table().data.size());
  Estimate estimate{.mean = known.mean + rest.mean,
                    .numerical_error = std::hypot(rest.sd, known.numerical_error),
                    .model_sd = scale * std::sqrt(squares),
                    .degrees_of_freedom = count - 1,
                    .n = row_count(),
                    .kernel = name(),
                    .method = "quasi_monte_carlo",
                    .fit = fit(),
                    .warnings = warnings()};
  // Held-out errors average out no better than independent ones.
  estimate.sd = std::hypot(
      std::max({estimate.model_sd, known.sd, scale * fit().leave_one_out_rmse / std::sqrt(count)}),
      rest.sd);
  estimate.fit.noise_variance *= square(scale);
  estimate.fit.leave_one_out_rmse *= scale;
  return estimate;
}

// The mean held-out error shows what scatter adds to the mean, and counts as far as it is no
// chance.
BQUAD_INLINE Estimate ComposedFunction::integral(bool with_scatter) const {
  Estimate estimate = mean_();
  const Vector errors = y() - held_out(table().places).mean;
  const double chance =
      tuning::significant_bias * column_spreads(errors)[0] / std::sqrt(errors.size());
  if (const double bias = errors.mean(); with_scatter && std::abs(bias) > chance) {
    estimate.mean += bias * (1 - square(chance / bias));
    estimate.sd = std::hypot(estimate.sd, is_fair_sample() ? square(chance) / bias / 2 : bias);
  }
  const double mass = measure().mass;
  for (double* each :
       {&estimate.mean, &estimate.sd, &estimate.numerical_error, &estimate.model_sd}) {
    *each = times_mass(*each, mass);
  }
  return bounded(estimate, bounds(), mass);
}

}  // namespace bquad::detail
