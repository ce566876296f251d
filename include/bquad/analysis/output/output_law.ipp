#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/output/output_law.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/measures/samples.hpp>
#include <cmath>
#include <limits>

namespace bquad::detail {

/// Fewer of the mean function's points than this say little about a tail.
inline constexpr double least_tail_points = 8;

inline Vector within_bounds(Vector values, const FittedFunction& function) {
  const Observations& data = function.table().data;
  const auto [lower, upper] = function.bounds();
  transform_entries(values, [least = (lower - data.offset) / data.scale,
                             greatest = (upper - data.offset) / data.scale](double value) {
    return std::clamp(value, least, greatest);
  });
  return values;
}

BQUAD_INLINE MeanLaw::MeanLaw(const FittedFunction& function, Index count)
    : set(function.scenario().points_for_law(count)) {
  const AnyMeasure& measure = function.measure();
  const Vector values = within_bounds(mean_in_parallel(function, set->points), function);
  order = ascending_order(values);
  whole = {select_rows(values, order), select_rows(set->weights, order)};
  if (!measure.samples || measure.samples->points().rows() > count || measure.is_chain()) {
    parts = laws_of_parts(values, set->weights, order);
  }
}

BQUAD_INLINE OutputLaw::OutputLaw(const FittedFunction& function, const MeanLaw& mean,
                                  bool shares_draws)
    : function_(function),
      mean_(mean.whole),
      parts_(mean.parts),
      thinned_(mean.set->weights.size() >
               (shares_draws ? tuning::shared_draw_points : tuning::draw_points)) {
  const WeightedPoints& set = *mean.set;
  const auto bounded = [&](Vector values) { return within_bounds(std::move(values), function); };
  const auto points_of = [&](Index batch) -> WeightedPoints {
    if (!thinned_) {
      return set;
    }
    if (shares_draws) {
      return *function.scenario().points_for_law(tuning::shared_draw_points);
    }
    const double offset =
        (static_cast<double>(batch) + 0.5) / static_cast<double>(function.batches());
    const Strata strata = strata_of(set.weights, mean.order, tuning::draw_points, offset);
    return {select_rows(set.points, strata.rows), strata.weights};
  };
  const Vector shared_means =
      shares_draws ? bounded(function.mean_at(points_of(0).points)) : Vector();
  batches_.resize(function_.batches());
  parallel_for(function_.batches(), parallel_work, [&](Index batch) {
    const WeightedPoints few = points_of(batch);
    batches_[batch].mean = {shares_draws ? shared_means : bounded(function.mean_at(few.points)),
                            few.weights};
    const Matrix drawn = shares_draws ? function.draw(batch, few.points, 0)
                                      : function.draw_for_tail(batch, few.points);
    for (Index draw = 0; draw < drawn.cols(); ++draw) {
      batches_[batch].draws.emplace_back(bounded(drawn.col(draw)), few.weights);
    }
  });
}

BQUAD_INLINE Quantity OutputLaw::spread() const {
  const Functional sd = [](const EmpiricalLaw& law) { return law.sd(); };
  const Statistic found = statistic(sd, sd);
  const double seen = mean_.sd_between(mean_.quantile(supported_tail(false)),
                                       mean_.quantile(1 - supported_tail(true)));
  std::optional<Extrapolation> beyond;
  if (seen < (1 - tuning::greatest_unseen_share) * found.of_mean) {
    beyond = {{seen, 2 * found.of_mean - seen},
              beyond_rows("Much of the spread comes from",
                          std::max(supported_tail(false), supported_tail(true)), function_)};
  }
  return make_quantity(found, {0, function_.table().data.scale, {0, infinity}}, function_, beyond);
}

// Past the rows, a tail's probability is taken to be uncertain by the factor by which it has been
// extrapolated.
BQUAD_INLINE Quantity OutputLaw::quantile(double probability) const {
  const Statistic found =
      statistic([=](const EmpiricalLaw& law) { return law.quantile(probability); },
                [=](const EmpiricalLaw& law) { return law.smooth_quantile(probability); });
  const bool upper = probability > 0.5;
  const double tail = upper ? 1 - probability : probability;
  std::optional<Extrapolation> beyond;
  if (const double supported = supported_tail(upper); tail < supported) {
    const double inner = tail_quantile(supported, upper);
    const double outer =
        tail_quantile(std::max(tail * tail / supported, std::numeric_limits<double>::min()), upper);
    beyond = {{std::min(inner, outer), std::max(inner, outer)},
              beyond_rows(text("The quantile at ", probability, " lies in"), supported, function_)};
  }
  const Observations& data = function_.table().data;
  return make_quantity(found, {data.offset, data.scale, function_.range()}, function_, beyond);
}

BQUAD_INLINE Quantity OutputLaw::probability(double threshold, bool above) const {
  const Observations& data = function_.table().data;
  // A value that equals the threshold but for rounding, as on a plateau, is on neither side.
  constexpr double rounding = 1e-12;
  const double margin =
      rounding * std::min((std::abs(threshold) + std::abs(data.offset)) / data.scale, 1.0) +
      std::numeric_limits<double>::min();
  const double level = (threshold - data.offset) / data.scale + (above ? margin : -margin);
  const auto side = [=](double below) { return above ? 1 - below : below; };
  Statistic found = statistic([&](const EmpiricalLaw& law) { return side(law.cdf(level)); },
                              [&](const EmpiricalLaw& law) { return side(law.smooth_cdf(level)); });
  if (const Plateau* plateau = function_.plateau();
      plateau != nullptr &&
      (above ? threshold >= function_.range().lower && threshold < function_.range().upper
             : threshold > function_.range().lower && threshold <= function_.range().upper)) {
    // The trees can agree on an edge, and all be wrong. That matters as far as the values off the
    // plateau lie past the threshold.
    const auto rows_above = [&](double height) {
      return sum_of(data.size(), [&](Index row) {
        return std::abs(data.y[row] - plateau->level()) > height ? 1 : 0;
      });
    };
    found.unshown_sd =
        plateau->share_sd() * rows_above(std::abs(level - plateau->level())) / rows_above(0);
  }
  const bool upper = mean_.cdf(level) > 0.5;
  const double tail = std::min(found.of_mean, 1 - found.of_mean);
  std::optional<Extrapolation> beyond;
  if (const double supported = supported_tail(upper); tail < supported) {
    const double least = tail * tail / supported;
    beyond = {upper == above ? Interval{least, supported} : Interval{1 - supported, 1 - least},
              beyond_rows(text("The threshold ", threshold, " lies in"), supported, function_)};
  }
  return make_quantity(found, {0, 1, {0, 1}}, function_, beyond);
}

BQUAD_INLINE Statistic OutputLaw::statistic(const Functional& exact,
                                            const Functional& smooth) const {
  Statistic found{exact(mean_), Vector(std::ssize(parts_)),
                  Matrix(2 * tuning::draw_pairs, function_.batches())};
  found.optimism = few_rows_factor(function_.table().data);
  std::transform(parts_.begin(), parts_.end(), found.of_parts.begin(), exact);
  const Functional& of = thinned_ ? smooth : exact;
  for (Index batch = 0; batch < function_.batches(); ++batch) {
    const double of_mean = of(batches_[batch].mean);
    for (Index draw = 0; draw < found.differences.rows(); ++draw) {
      found.differences(draw, batch) = of(batches_[batch].draws[draw]) - of_mean;
    }
  }
  return found;
}

// Rows that were placed far out speak for more than their number suggests.
BQUAD_INLINE double OutputLaw::supported_tail(bool upper) const {
  const Observations& data = function_.table().data;
  Index row = 0;
  (upper ? data.y.maxCoeff(&row) : data.y.minCoeff(&row));
  const double below = mean_.cdf(function_.mean_at(data.x.row(row))[0]);
  const double farthest =
      std::min(upper ? 1 - below : below, 1 / static_cast<double>(function_.row_count()));
  const double resolved =
      parts_.empty() ? 0 : least_tail_points / static_cast<double>(mean_.size());
  return std::max(tuning::least_expected_rows * farthest, resolved);
}

BQUAD_INLINE double OutputLaw::tail_quantile(double tail, bool upper) const {
  const auto at = [&](double share) { return mean_.quantile(upper ? 1 - share : share); };
  const double last = least_tail_points / static_cast<double>(mean_.size());
  if (tail >= last || parts_.empty()) {
    return at(tail);
  }
  constexpr double span = 16;  // of the tail probabilities that give the slope
  return at(last) + (at(last) - at(span * last)) * std::log(last / tail) / std::log(span);
}

}  // namespace bquad::detail
