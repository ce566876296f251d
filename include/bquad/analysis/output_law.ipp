#pragma once

#include <algorithm>
#include <bquad/analysis/output_law.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/measures/point_sets.hpp>
#include <bquad/measures/samples.hpp>
#include <cmath>
#include <iterator>
#include <numbers>

namespace bquad::detail {

/// Fewer of the mean function's points than this say little about a tail.
inline constexpr double least_tail_points = 8;

/// A few of the points, weighted to stand for all. They are strata of the values, which narrow
/// toward both ends, so that they follow the tails as far as the whole set does.
inline WeightedPoints strata_of(const WeightedPoints& set, const std::vector<Index>& order,
                                double offset) {
  constexpr Index count = tuning::draw_points;
  const auto level = [](double place) {
    return square(std::sin(std::numbers::pi / 2 * place / count));
  };
  WeightedPoints strata{Matrix(count, set.points.cols()), Vector(count)};
  auto row = order.begin();
  double through = set.weights[*row];
  for (Index stratum = 0; stratum < count; ++stratum) {
    const auto place = static_cast<double>(stratum);
    strata.weights[stratum] = level(place + 1) - level(place);
    while (through < level(place) + offset * strata.weights[stratum] && row + 1 != order.end()) {
      through += set.weights[*++row];
    }
    strata.points.row(stratum) = set.points.row(*row);
  }
  return strata;
}

/// At most so many of the points that have any weight, evenly spaced in their order.
inline WeightedPoints thinned(const Samples& samples, Index most) {
  std::vector<Index> weighted = every_row(samples.weights().size());
  std::erase_if(weighted, [&](Index row) { return samples.weights()[row] == 0; });
  std::vector<Index> rows;
  for (Index place = 0; place < std::ssize(weighted);
       place += ceil_div(std::ssize(weighted), most)) {
    rows.push_back(weighted[place]);
  }
  const Vector weights = select_rows(samples.weights(), rows);
  return {select_rows(samples.points(), rows), weights / weights.sum()};
}

BQUAD_INLINE OutputLaw::OutputLaw(const Ensemble& ensemble)
    : ensemble_(ensemble), draws_(ensemble) {
  const AnyMeasure& measure = ensemble.measure();
  const Index count = draws_.affordable_points();
  const bool is_whole = measure.samples && measure.samples->points().rows() <= count;
  // A chain keeps its order, so that its parts are stretches of it, and show its own error.
  const WeightedPoints set = is_whole || measure.is_chain()
                                 ? thinned(*measure.samples, count)
                                 : many_even_points(measure, count, ensemble.settings().fit.seed);
  const Vector values = mean_in_parallel(draws_, set.points);
  const std::vector<Index> order = ascending_order(values);
  const auto law_of = [&](const std::vector<Index>& rows) {
    return EmpiricalLaw(select_rows(values, rows), select_rows(set.weights, rows));
  };
  mean_ = law_of(order);
  if (!is_whole || measure.is_chain()) {
    std::vector<std::vector<Index>> parts(tuning::mean_parts);
    for (const Index row : order) {
      if (set.weights[row] > 0) {
        parts[row * tuning::mean_parts / values.size()].push_back(row);
      }
    }
    std::erase(parts, std::vector<Index>());
    std::transform(parts.begin(), parts.end(), std::back_inserter(parts_), law_of);
  }

  thinned_ = values.size() > tuning::draw_points;
  batches_.resize(draws_.batches());
  parallel_for(draws_.batches(), parallel_work, [&](Index batch) {
    const double offset =
        (static_cast<double>(batch) + 0.5) / static_cast<double>(draws_.batches());
    const WeightedPoints few = thinned_ ? strata_of(set, order, offset) : set;
    batches_[batch].mean = {draws_.mean_at(few.points), few.weights};
    const Matrix drawn = draws_.draw(batch, few.points, 0);
    for (Index draw = 0; draw < drawn.cols(); ++draw) {
      batches_[batch].draws.emplace_back(drawn.col(draw), few.weights);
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
                          std::max(supported_tail(false), supported_tail(true)))};
  }
  return make_quantity(found, {0, ensemble_.table().data.scale, {0, infinity}}, draws_, ensemble_,
                       beyond);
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
              beyond_rows(text("The quantile at ", probability, " lies in"), supported)};
  }
  const Observations& data = ensemble_.table().data;
  return make_quantity(found,
                       {data.offset,
                        data.scale,
                        {data.offset + data.scale * draws_.range().lower,
                         data.offset + data.scale * draws_.range().upper}},
                       draws_, ensemble_, beyond);
}

BQUAD_INLINE Quantity OutputLaw::probability(double threshold, bool above) const {
  const Observations& data = ensemble_.table().data;
  // A value that equals the threshold but for rounding, as on a plateau, is on neither side.
  constexpr double rounding = 1e-12;
  const double level = (threshold - data.offset) / data.scale + (above ? rounding : -rounding);
  const auto side = [=](double below) { return above ? 1 - below : below; };
  Statistic found = statistic([&](const EmpiricalLaw& law) { return side(law.cdf(level)); },
                              [&](const EmpiricalLaw& law) { return side(law.smooth_cdf(level)); });
  if (const Plateau* plateau = draws_.plateau();
      plateau != nullptr && draws_.range().lower < level && level < draws_.range().upper) {
    // The trees can agree on an edge, and all be wrong. That matters as far as the values off the
    // plateau lie past the threshold.
    const Eigen::ArrayXd heights = (data.y.array() - plateau->level()).abs();
    found.unshown_sd = plateau->share_sd() *
                       static_cast<double>((heights > std::abs(level - plateau->level())).count()) /
                       static_cast<double>((heights > 0).count());
  }
  const bool upper = mean_.cdf(level) > 0.5;
  const double tail = std::min(found.of_mean, 1 - found.of_mean);
  std::optional<Extrapolation> beyond;
  if (const double supported = supported_tail(upper); tail < supported) {
    const double least = tail * tail / supported;
    beyond = {upper == above ? Interval{least, supported} : Interval{1 - supported, 1 - least},
              beyond_rows(text("The threshold ", threshold, " lies in"), supported)};
  }
  return make_quantity(found, {0, 1, {0, 1}}, draws_, ensemble_, beyond);
}

BQUAD_INLINE Statistic OutputLaw::statistic(const Functional& exact,
                                            const Functional& smooth) const {
  Statistic found{exact(mean_), Vector(std::ssize(parts_)),
                  Matrix(2 * tuning::draw_pairs, draws_.batches())};
  std::transform(parts_.begin(), parts_.end(), found.of_parts.begin(), exact);
  const Functional& of = thinned_ ? smooth : exact;
  for (Index batch = 0; batch < draws_.batches(); ++batch) {
    const double of_mean = of(batches_[batch].mean);
    for (Index draw = 0; draw < found.differences.rows(); ++draw) {
      found.differences(draw, batch) = of(batches_[batch].draws[draw]) - of_mean;
    }
  }
  return found;
}

// Rows that were placed far out speak for more than their number suggests.
BQUAD_INLINE double OutputLaw::supported_tail(bool upper) const {
  const Observations& data = ensemble_.table().data;
  Index row = 0;
  (upper ? data.y.maxCoeff(&row) : data.y.minCoeff(&row));
  const double below = mean_.cdf(draws_.mean_at(data.x.row(row))[0]);
  const double farthest =
      std::min(upper ? 1 - below : below, 1 / static_cast<double>(ensemble_.integral().n));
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

BQUAD_INLINE Warning OutputLaw::beyond_rows(std::string_view subject, double supported) const {
  return {"beyond_rows", text(subject, " a tail that the ", ensemble_.integral().n,
                              " rows do not reach: they speak for probabilities down to about ",
                              roughly(supported, 1),
                              ". The answer rests on extrapolation, and its interval was widened. "
                              "Add rows where the function is extreme.")};
}

}  // namespace bquad::detail
