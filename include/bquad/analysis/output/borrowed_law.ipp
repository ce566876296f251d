#pragma once

#include <algorithm>
#include <bit>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/output/borrowed_law.hpp>
#include <bquad/analysis/output/statistic.hpp>
#include <bquad/core/function_ref.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <cmath>
#include <functional>

namespace bquad::detail {

/// The model's mean at the points. No row speaks for a mean beyond the values' range, and one wild
/// point would carry the spread, so each keeps only as much of its excess as the model is sure of.
inline Vector tempered_means(const Predictor& predictor, const Matrix& points) {
  Vector means = in_parallel([&](const Points& x) { return predictor.mean_at(x); }, points);
  const Interval& range = predictor.value_range();
  const auto excess_of = [&](Index row) {
    return means[row] - std::clamp(means[row], range.lower, range.upper);
  };
  std::vector<Index> beyond = every_row(means.size());
  std::erase_if(beyond, [&](Index row) { return excess_of(row) == 0; });
  if (beyond.empty()) {
    return means;
  }
  sort_by(beyond, [&](Index point) { return -std::abs(excess_of(point)); });
  beyond.resize(std::min<std::size_t>(beyond.size(), tuning::most_tempered_points));
  const Vector sds = predictor.predict(select_rows(points, beyond)).sd;
  for (Index i = 0; i < sds.size(); ++i) {
    const double excess = excess_of(beyond[i]);
    const double relative_sd = sds[i] / std::abs(excess);
    const double size = relative_sd < tuning::sure_extrapolation
                            ? std::abs(excess)
                            : std::min(std::abs(excess), predictor.farthest_excess(0));
    means[beyond[i]] =
        std::clamp(means[beyond[i]], range.lower, range.upper) +
        std::copysign(size, excess) / (1 + square(tuning::excess_tempering * relative_sd));
  }
  return means;
}

BQUAD_INLINE BorrowedLaw::BorrowedLaw(const Predictor& predictor, const Support& support)
    : predictor_(predictor), support_(support), rows_(predictor.rows_as_new_points()) {
  const FittedFunction& function = predictor.function();
  for (const double value : rows_.values) {
    regimes_.push_back(support.regime_of(value));
  }
  slopes_ = local_slopes(rows_, regimes_, support, function.table().data.scale);

  Index count = std::min(function.affordable_points(1), tuning::borrowing_points);
  if (const Index shared = function.shared_points(); shared > 0) {
    const auto for_rows = static_cast<Index>(
        std::bit_floor(static_cast<std::size_t>(tuning::borrowing_points_per_row * rows_.size())));
    count = std::min({count, shared, std::max(for_rows, tuning::shared_mean_points)});
  }
  const auto points = function.scenario().points_for_law(count);
  const WeightedPoints& set = *points;
  const Vector all = tempered_means(predictor, set.points);
  const std::vector<Index> order = ascending_order(all);
  const Strata few = strata_of(set.weights, order, count / tuning::points_per_stratum, 0.5);
  const Vector predictions = select_rows(all, few.rows);
  const double scale = function.table().data.scale;
  at_strata_ = {predictions / scale, few.weights};
  at_points_ = {select_rows(all, order) / scale, select_rows(set.weights, order)};
  if (all.size() == count) {
    at_parts_ = laws_of_parts(all / scale, set.weights, order);
  }
  std::vector<double> values;
  std::vector<double> masses;
  for (Index place = 0; place < predictions.size(); ++place) {
    strata_.push_back({few.weights[place], loans_for(predictions[place], place)});
    for (const Loan& loan : strata_.back().loans) {
      values.push_back(loan.value);
      masses.push_back(few.weights[place] * loan.share);
    }
  }
  law_ = {Vector::Map(values.data(), std::ssize(values)),
          Vector::Map(masses.data(), std::ssize(masses))};
  std::vector<Index> inward = every_row(predictions.size());
  low_ = end_of(inward, select_rows(set.points, few.rows));
  std::reverse(inward.begin(), inward.end());
  high_ = end_of(inward, select_rows(set.points, few.rows));
}

BQUAD_INLINE std::vector<BorrowedLaw::Loan> BorrowedLaw::loans_for(double prediction,
                                                                   Index stratum) const {
  const double rank = rows_.rank(prediction);
  const double ranks = tuning::donor_ranks * std::sqrt(rows_.size()) + 1;
  const double blur = rows_.blur(rank);
  const auto [first, last] = rows_.around(rank, 2 * std::lround(ranks) + 1, prediction, blur);
  // Neighbouring strata take turns at the rows of a long window.
  const Index stride = ceil_div(last - first, tuning::most_donors);
  std::vector<Loan> loans;
  double total = 0;
  for (Index row = first + stratum % stride; row < last; row += stride) {
    const double distance = prediction - rows_.predictions[row];
    const double share = distance == 0
                             ? 1
                             : std::max(1 - std::abs(rank - static_cast<double>(row)) / ranks,
                                        blur > 0 ? 1 - std::abs(distance) / blur : 0);
    if (share > 0) {
      loans.push_back(
          {support_.nearest_in(regimes_[row], rows_.values[row] + slopes_[row] * distance), share,
           row});
      total += share;
    }
  }
  for (Loan& loan : loans) {
    loan.share /= total;
  }
  return loans;
}

BQUAD_INLINE BorrowedLaw::End BorrowedLaw::end_of(const std::vector<Index>& inward,
                                                  const Matrix& points) const {
  const Index rows = rows_.size();
  End end;
  double slope = 0;
  std::vector<Index> probes;
  for (const Index place : inward) {
    const auto& [mass, loans] = strata_[place];
    double mean = 0;
    for (const Loan& loan : loans) {
      mean += loan.share * loan.value;
      slope += mass * loan.share * slopes_[loan.row];
    }
    for (const Loan& loan : loans) {
      end.scatter += mass * loan.share * std::abs(loan.value - mean);
    }
    end.mean += mass * mean;
    end.mass += mass;
    const double filled = end.mass / std::min(tuning::end_rows / static_cast<double>(rows), 0.5);
    if (filled * tuning::sd_probes >= static_cast<double>(probes.size()) + 0.5) {
      probes.push_back(place);
    }
    if (filled >= 1) {
      break;
    }
  }
  end.mean /= end.mass;
  end.scatter /= end.mass;
  if (rows <= tuning::most_rows_probed) {
    Vector sds = predictor_.predict(select_rows(points, probes)).sd;
    for (double& sd : sds) {
      sd = std::min(predictor_.farthest_excess(0), sd);
    }
    end.sd = sds.mean() * slope / end.mass;
  }
  return end;
}

// A row's influence is the change that leaving it out would make, to first order. If a few rows
// have most of it, their sum of squares is itself unsure (Satterthwaite, 1946).
BQUAD_INLINE BorrowedLaw::Mean BorrowedLaw::mean_of(FunctionRef<double(double)> of_value) const {
  std::vector<double> influences(rows_.size());
  double value = 0;
  for (const auto& [mass, loans] : strata_) {
    double own = 0;
    for (const Loan& loan : loans) {
      own += loan.share * of_value(loan.value);
    }
    for (const Loan& loan : loans) {
      influences[loan.row] += mass * loan.share * (of_value(loan.value) - own);
    }
    value += mass * own;
  }
  double squares = 0;
  double fourths = 0;
  for (const double influence : influences) {
    squares += square(influence);
    fourths += square(square(influence));
  }
  constexpr double normal_kurtosis = 3;
  const double freedom = fourths > 0 ? normal_kurtosis * square(squares) / fourths : infinity;
  return {value,
          tuning::influence_inflation * student_quantile(0.975, freedom) * std::sqrt(squares)};
}

BQUAD_INLINE double BorrowedLaw::points_sd(
    FunctionRef<double(const EmpiricalLaw&)> statistic) const {
  Vector of_parts(std::ssize(at_parts_));
  for (Index part = 0; part < of_parts.size(); ++part) {
    of_parts[part] = statistic(at_parts_[part]);
  }
  return std::hypot(sampling_sd(of_parts), statistic(at_strata_) - statistic(at_points_));
}

BQUAD_INLINE Quantity BorrowedLaw::spread() const {
  const double scale = predictor_.function().table().data.scale;
  const double centre = law_.quantile(0.5);
  const double mean =
      centre + scale * mean_of([=](double value) { return (value - centre) / scale; }).value;
  const Mean variance = mean_of([=](double value) { return square((value - mean) / scale); });
  if (variance.value == 0) {
    return quantity_within(0, {0, 0}, {0, infinity});
  }
  const auto moved_by = [&](const End& end) {
    return 2 * end.mass * normal_quantile(0.975) * (end.sd / scale) * (end.mean - mean) / scale;
  };
  // A variance errs by a factor, and more often falls short.
  const double relative =
      std::hypot(variance.reach, moved_by(low_), moved_by(high_)) / variance.value;
  const double sd = scale * std::sqrt(variance.value);
  const double reach =
      std::hypot(relative / 2, normal_quantile(0.975) * points_sd(std::mem_fn(&EmpiricalLaw::sd)) *
                                   at_points_.sd() / variance.value);
  return quantity_within(sd, {sd / (1 + reach), sd * (1 + reach + square(reach))}, {0, infinity});
}

BQUAD_INLINE double BorrowedLaw::share_past(double threshold, bool above) const {
  return above ? 1 - law_.cdf(threshold) : law_.chance_below(threshold);
}

BQUAD_INLINE Interval BorrowedLaw::share_interval(double threshold, bool above) const {
  const Mean share = mean_of(
      [=](double value) { return (above ? value > threshold : value < threshold) ? 1.0 : 0.0; });
  const auto rows = static_cast<double>(rows_.size());
  const double z = normal_quantile(0.975);
  const double doubt =
      std::min(predictor_.relative_error() * std::sqrt(rows) / tuning::notable_error, 1.0);
  const double p = std::clamp(share.value, 0.0, 1.0);
  const double level = at_points_.quantile(above ? 1 - p : p);
  const double sampling =
      std::max(points_sd([=](const EmpiricalLaw& law) { return law.cdf(level); }),
               1.0 / static_cast<double>(std::max(at_points_.size(), tuning::shared_mean_points)));
  const double sd =
      std::hypot(share.reach / z, doubt * tuning::least_doubtful_rows / rows, sampling);
  // As many independent rows would give that sd, and their interval has a binomial's skew.
  return wilson_interval(p, std::max(p * (1 - p) / square(sd), 1 / (z * sd)), z);
}

BQUAD_INLINE double BorrowedLaw::end_reach(double below) const {
  const double rows_past = std::min(below, 1 - below) * static_cast<double>(rows_.size());
  return normal_quantile(0.975) * (below > 0.5 ? high_ : low_).sd /
         (1 + square(rows_past) / tuning::end_rows);
}

BQUAD_INLINE Quantity BorrowedLaw::probability(double threshold, bool above) const {
  const double value = share_past(threshold, above);
  const auto [lower, upper] = share_interval(threshold, above);
  // The model's extrapolation moves only the mass at an end, and only within a regime.
  const auto rows = static_cast<double>(rows_.size());
  const Interval& regime = support_.regimes()[support_.regime_of(threshold)];
  const auto moved_by = [&](double shift) {
    const double level = std::clamp(threshold + shift, std::min(regime.lower, threshold),
                                    std::max(regime.upper, threshold));
    return std::min(std::abs(share_past(level, above) - value), tuning::end_rows / rows);
  };
  const double inward = (above ? -1 : 1) * end_reach(law_.cdf(threshold));
  Interval interval{value - std::hypot(value - lower, moved_by(-inward)),
                    value + std::hypot(upper - value, moved_by(inward))};
  // Past every row, nothing shows how the scatter goes on.
  const auto [least, greatest] = predictor_.value_range();
  const double unseen = tuning::unseen_rows / rows;
  if (above ? threshold >= greatest || threshold < least
            : threshold <= least || threshold > greatest) {
    interval = value < 0.5 ? Interval{0, std::max(interval.upper, unseen)}
                           : Interval{std::min(interval.lower, 1 - unseen), 1};
  }
  return quantity_within(value, interval, {0, 1});
}

// The interval of the share below the quantile is carried back to the values (Woodruff, 1952).
BQUAD_INLINE Quantity BorrowedLaw::quantile(double probability) const {
  const double value = law_.quantile(probability);
  const double more_below = share_interval(value, false).upper - share_past(value, false);
  const double more_above = share_interval(value, true).upper - share_past(value, true);
  const bool is_upper = probability > 0.5;
  const double rows_past =
      std::min(probability, 1 - probability) * static_cast<double>(rows_.size());
  // Past the rows, the scatter is taken to go on as an exponential tail.
  const double unseen =
      (is_upper ? high_ : low_).scatter * std::max(std::log(tuning::unseen_rows / rows_past), 0.0);
  const double shift = end_reach(probability);
  const Interval interval{value - std::hypot(value - law_.quantile(probability - more_below), shift,
                                             is_upper ? 0 : unseen),
                          value + std::hypot(law_.quantile(probability + more_above) - value, shift,
                                             is_upper ? unseen : 0)};
  return quantity_within(value, support_.snapped(interval, value), support_.range());
}

}  // namespace bquad::detail
