#pragma once

#include <algorithm>
#include <bquad/active/evidence/peak_error.hpp>
#include <bquad/core/random.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <cmath>

namespace bquad::detail {

/// Mass may hide where the process expects little, but knows less.
struct HiddenMass {
  HiddenMass(const Peak& peak, const Survey& survey, const Nodes& sample) {
    const Index size = sample.points.rows();
    const std::vector<Index> rows =
        random_subset(size, std::min(size, 2 * evidence::guiding_sample), 0);
    const Matrix points = select_rows(sample.points, rows);
    const Vector shares = shares_of(select_rows(sample.log_weights, rows));
    const Vector sds = peak.surface().sd_at(survey.prior->snapped(points));
    const Vector heights = peak.heights(survey, points);
    for (Index i = 0; i < sds.size(); ++i) {
      const double depth = std::max(peak.top() - heights[i], 0.0);
      const double rise = evidence::hidden_rise * std::min(sds[i], evidence::greatest_hidden_sd);
      share += sds[i] > 1 ? shares[i] * std::expm1(std::min(rise, depth)) : 0;
      cut = sds[i] > evidence::unsure_sd + peak.noise() ? std::max(cut, std::exp(-depth)) : cut;
    }
  }

  /// By which the peak would grow if each height that is unsure by more than 1 were well above its
  /// mean.
  double share = 0;
  /// The density, over the top's, at the highest place where the rows end. A ridge may go on there.
  double cut = 0;
};

BQUAD_INLINE PeakError peak_error(const Peak& peak, const Survey& survey, const Nodes& sample) {
  const Thinned drawn(sample.log_weights, shares_of(evidence::error_power * sample.log_weights),
                      evidence::error_sample);
  const Vector weights = shares_of(drawn.log_weights);
  const Matrix points = survey.prior->snapped(select_rows(sample.points, drawn.rows));
  const Matrix local = peak.claim().frame.to_local(points);
  const Surface& surface = peak.surface();
  const LocalProcess& process = surface.process();
  const Candidates heights{surface.covariance(points, points.topRows(0))};
  const Vector variances = heights.variances();
  const auto mean_of = [&](auto of_variance) {
    return weights.dot(entrywise(variances, of_variance));
  };

  // To first order, ln Z errs by the posterior's mean of the heights' errors. A large one
  // saturates.
  PeakError error;
  const Vector damped = tabulate(
      weights.size(), [&](Index i) { return weights[i] / std::sqrt(1 + variances[i] / 4); });
  error.model_variance = std::max(damped.dot(Vector(times(heights.covariance, damped))), 0.0);
  // To second order, the mean of a lognormal is above its median.
  error.bias =
      std::max(mean_of([](double each) { return std::min(each, 1.0); }) - error.model_variance,
               0.0) /
      2;

  // The model chose the points to which it is fitted, which flatters it, and it is too sure where
  // the peak is rougher than elsewhere, which leaving out each row shows. These factors made the
  // intervals hold on valleys, tails and differential equations.
  const Vector moves =
      products_of(process.influences(surface.chart().to_local(points),
                                     products_of(weights, surface.scales_at(points))),
                  process.rows().y - process.leave_one_out());
  const HiddenMass hidden(peak, survey, sample);
  // A funnel's neck is high and unsure, but holds little.
  error.upward = surface.is_tilted() ? 0 : evidence::cut_weight * hidden.cut;
  error.variance =
      1.5 * error.model_variance +
      0.6 * sum_of(moves.size(),
                   [&](Index i) {
                     return square(std::min(std::abs(moves[i]), evidence::greatest_move));
                   }) +
      square(error.bias / 2) + square(std::log1p(hidden.share) / 4) +
      square(peak.edge().error({local, weights})) +
      square(surface.is_tilted() ? evidence::neck_error
                                 : (peak.is_bent() ? evidence::bend_error : 0));

  // A broad false peak of a rugged likelihood stays this rough, however long it is refined.
  const double most_roughness = (2 + 3 * std::min(peak.noise(), 1.0)) / 6;
  // Under noise, few rows can make one stretch of a valley look like the whole peak.
  const bool too_few =
      static_cast<double>(process.rows().y.size()) <
      12 * static_cast<double>(quadratic_terms(local.cols())) * std::min(square(peak.noise()), 1.0);
  error.is_unsettled =
      too_few || !peak.is_steady() || peak.is_smeared() || peak.roughness() > most_roughness ||
      mean_of([](double each) { return each > 1 ? 1 : 0; }) > evidence::share_that_matters;
  return error;
}

}  // namespace bquad::detail
