#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/functions/fitted_function.hpp>
#include <bquad/core/columns.hpp>
#include <bquad/core/function_ref.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/measures/samples.hpp>
#include <bquad/operators/point_sums.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE Prediction FittedFunction::leave_one_out() const {
  return with_normal_interval(held_out(table().places));
}

BQUAD_INLINE Vector FittedFunction::standardised(Vector values) const {
  const Observations& data = table().data;
  transform_entries(values, [offset = data.offset, factor = 1 / data.scale](double value) {
    return (value - offset) * factor;
  });
  return values;
}

BQUAD_INLINE Vector FittedFunction::mean_at(const Points& points) const {
  return standardised(predicted_mean(points));
}

BQUAD_INLINE Matrix FittedFunction::draw(Index batch, const Points& points, Index stream) const {
  const Draws draws = sample(points, {settings().fit.seed, stream * batches() + batch,
                                      tuning::draw_pairs, tuning::estimating_pairs});
  Matrix all(points.rows(), 2 * tuning::draw_pairs);
  for (Index column = 0; column < all.cols(); ++column) {
    set_column(all, column, standardised(draws(column)));
  }
  return all;
}

// One stream for any points, so that the edges of a band are smooth.
BQUAD_INLINE Matrix FittedFunction::mean_errors(const Points& points) const {
  const double mean = mean_at(points).mean();
  Matrix errors(2 * tuning::draw_pairs, batches());
  for (Index batch = 0; batch < batches(); ++batch) {
    set_column(errors, batch, shifted(centroid_of(draw(batch, points, 0)), -mean));
  }
  return errors;
}

BQUAD_INLINE Vector in_parallel(FunctionRef<Vector(const Points&)> function, const Points& x) {
  constexpr Index block = 4096;
  Vector values(x.rows());
  parallel_ranges(x.rows(), block, parallel_work, [&](Index first, Index size) {
    values.segment(first, size) = function(x.middleRows(first, size));
  });
  require<std::range_error>(all_finite(values),
                            "the fitted function overflows at some points of the measure");
  return values;
}

BQUAD_INLINE Vector mean_in_parallel(const FittedFunction& function, const Points& x) {
  return in_parallel([&](const Points& some) { return function.mean_at(some); }, x);
}

BQUAD_INLINE double sampling_sd(const Vector& parts) {
  return parts.size() > 1
             ? std::sqrt(squared_deviations(parts) * replicate_spread_weight(parts.size()))
             : 0;
}

BQUAD_INLINE SampledMean sampled_mean(const Vector& values, const Vector& weights,
                                      const AnyMeasure& measure) {
  const double mean = dot(values.data(), weights.data(), values.size());
  const Index size = values.size() / tuning::mean_parts;
  const auto uses_all = [&](const Vector& shares) {
    return count_where(shares.size(), [&](Index i) { return shares[i] > 0; }) == values.size();
  };
  if (size == 0 ||
      (measure.samples && !measure.is_chain() && uses_all(measure.samples->weights()))) {
    return {mean, 0};
  }
  return {mean, sampling_sd(tabulate(tuning::mean_parts, [&](Index part) {
            const double mass = weights.segment(part * size, size).sum();
            return mass > 0 ? dot(&values[part * size], &weights[part * size], size) / mass : mean;
          }))};
}

BQUAD_INLINE double few_rows_factor(const Observations& data) {
  // A kernel has a lengthscale for each input, an amplitude and a nugget.
  const double parameters_per_row =
      static_cast<double>(data.x.cols() + 2) / static_cast<double>(data.count());
  return 1 + tuning::few_rows_inflation *
                 square(std::min(parameters_per_row, tuning::most_parameters_per_row));
}

}  // namespace bquad::detail
