#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/members/regimes/regime_process.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/models/exponentiated.hpp>
#include <bquad/models/solution.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/operators/point_sums.hpp>
#include <cmath>
#include <numbers>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE RegimeProcess::RegimeProcess(Observations data, Rows rows, Pair regimes,
                                          Boundary boundary, AnyMeasure measure, std::uint64_t seed)
    : data_(std::move(data)),
      rows_(std::move(rows)),
      regimes_(std::move(regimes)),
      boundary_(std::move(boundary)),
      latent_(boundary_.latent(data_.x)),
      measure_(std::move(measure)),
      seed_(seed) {
  std::array<Prediction, 2> each;
  for (const int side : {0, 1}) {
    each[side] = regimes_[side]->predict(data_.x);
    const Prediction own = regimes_[side]->leave_one_out();
    for (Index i = 0; i < own.mean.size(); ++i) {
      each[side].mean[rows_[side][i]] = own.mean[i];
      each[side].sd[rows_[side][i]] = own.sd[i];
    }
  }
  held_out_ = mixed(each[0], each[1], boundary_.cavities(*latent_, data_.x), true);
  for (const int side : {0, 1}) {
    for (const Index row : rows_[side]) {
      edge_squares_ += square(held_out_.mean[row] - each[side].mean[row]);
    }
  }
}

BQUAD_INLINE Estimate RegimeProcess::summary() const {
  const std::array each{regimes_[0]->summary(), regimes_[1]->summary()};
  Estimate estimate{.degrees_of_freedom = data_.degrees_of_freedom(),
                    .n = data_.size(),
                    .kernel = text("two regimes, ", each[0].kernel, " and ", each[1].kernel),
                    .method = "qmc",
                    .warnings = fit_warnings({}, data_)};
  summarise_leave_one_out(estimate.fit, held_out_, data_.y);
  return estimate;
}

BQUAD_INLINE Vector RegimeProcess::mean_at(const Points& x) const {
  const Vector lower = regimes_[0]->mean_at(x);
  const Vector upper = regimes_[1]->mean_at(x);
  const Vector chances = boundary_.chances(latent_->predict(x));
  return tabulate(x.rows(), [&](Index i) { return std::lerp(lower[i], upper[i], chances[i]); });
}

BQUAD_INLINE double RegimeProcess::mean_terms() const {
  const auto sites = static_cast<double>(boundary_.rows.size());
  return Process::mean_terms() + sites * (sites + static_cast<double>(data_.x.cols()));
}

BQUAD_INLINE Prediction RegimeProcess::predict(const Points& x) const {
  return mixed(regimes_[0]->predict(x), regimes_[1]->predict(x), latent_->predict(x), false);
}

// Two runs at a point have latent values with a correlation r. On the boundary, (2/pi) asin r of
// the variance of the regime is then what is unknown.
BQUAD_INLINE Prediction RegimeProcess::mixed(const Prediction& lower, const Prediction& upper,
                                             const Prediction& latent, bool with_chance) const {
  const Vector chances = boundary_.chances(latent);
  Prediction both{Vector(chances.size()), Vector(chances.size())};
  for (Index i = 0; i < chances.size(); ++i) {
    const double chance = chances[i];
    const double correlation = square(latent.sd[i] / std::hypot(latent.sd[i], boundary_.noise));
    const double share = with_chance ? 1 : 2 * std::numbers::inv_pi * std::asin(correlation);
    both.mean[i] = std::lerp(lower.mean[i], upper.mean[i], chance);
    both.sd[i] = std::sqrt(std::lerp(square(lower.sd[i]), square(upper.sd[i]), chance) +
                           share * chance * (1 - chance) * square(upper.mean[i] - lower.mean[i]));
  }
  return both;
}

BQUAD_INLINE Matrix RegimeProcess::deviations(const Points& x, Index count, Random& random) const {
  const auto draws_of = [&](const Process& process) {
    const Vector mean = process.mean_at(x);
    const Matrix errors = process.deviations(x, count, random);
    return tabulate(x.rows(), count, [&](Index i, Index j) { return mean[i] + errors(i, j); });
  };
  const Matrix lower = draws_of(*regimes_[0]);
  const Matrix upper = draws_of(*regimes_[1]);
  const Matrix latent = draws_of(*latent_);
  const Vector mean = mean_at(x);
  return tabulate(x.rows(), count, [&](Index i, Index j) {
    return std::lerp(lower(i, j), upper(i, j), normal_cdf(latent(i, j) / boundary_.noise)) -
           mean[i];
  });
}

BQUAD_INLINE Quadrature RegimeProcess::integral() const {
  IntegralPosterior posterior = weighted_sum(even_points(measure_, tuning::variance_points, seed_));
  const std::vector<WeightedPoints> sets =
      replicate_sets(measure_, tuning::fewest_points / Exponentiated::replicates, seed_);
  const Vector means = tabulate(
      std::ssize(sets), [&](Index r) { return sets[r].weights.dot(mean_at(sets[r].points)); });
  posterior.mean = means.mean();
  posterior.numerical_variance =
      sets.size() > 1
          ? replicate_spread_weight(means.size()) *
                sum_of(means.size(), [&](Index r) { return square(means[r] - posterior.mean); })
          : 0;
  return {with_integral(summary(), posterior), posterior.weights};
}

BQUAD_INLINE IntegralPosterior RegimeProcess::weighted_sum(const WeightedPoints& set) const {
  // A sum with any positive weights, from a process's average.
  const auto part_of_sum = [&](const Process& process, const Vector& factors) {
    Vector weights = tabulate(factors.size(), [&](Index i) { return set.weights[i] * factors[i]; });
    const double total = weights.sum();
    if (!is_normal(total)) {
      return IntegralPosterior{Vector::Zero(process.data().size())};
    }
    weights /= total;
    const IntegralPosterior average = process.weighted_sum({set.points, weights});
    return IntegralPosterior{total * average.weights, total * average.mean,
                             square(total) * std::max(average.model_variance, 0.0),
                             square(total) * average.residual_variance};
  };
  const Prediction latent = latent_->predict(set.points);
  const Vector chances = boundary_.chances(latent);
  IntegralPosterior sum{Vector::Zero(data_.size())};
  for (const int side : {0, 1}) {
    const IntegralPosterior part = part_of_sum(
        *regimes_[side],
        tabulate(chances.size(), [&](Index i) { return side == 1 ? chances[i] : 1 - chances[i]; }));
    for (Index i = 0; i < part.weights.size(); ++i) {
      sum.weights[rows_[side][i]] = part.weights[i];
    }
    sum.mean += part.mean;
    sum.model_variance += part.model_variance;
    sum.residual_variance += part.residual_variance;
  }
  // The boundary's part, to first order in the latent process. That is at least 2/pi of a step's
  // variance.
  const Vector lower = regimes_[0]->mean_at(set.points);
  const Vector upper = regimes_[1]->mean_at(set.points);
  const Vector slopes = tabulate(chances.size(), [&](Index i) {
    const double sd = std::hypot(latent.sd[i], boundary_.noise);
    return std::abs(upper[i] - lower[i]) * normal_density(latent.mean[i] / sd) / sd;
  });
  sum.model_variance += std::numbers::pi / 2 * part_of_sum(*latent_, slopes).model_variance;
  sum.residual_variance += edge_squares_ / square(static_cast<double>(data_.size()));
  return sum;
}

BQUAD_INLINE Vector RegimeProcess::held_out_shifts(const Vector& weights,
                                                   const RowGroups& groups) const {
  Vector shifts = Vector::Zero(std::ssize(groups));
  for (const int side : {0, 1}) {
    const std::vector<Index> places = places_among(rows_[side], data_.size());
    for (Index g = 0; g < shifts.size(); ++g) {
      std::vector<Index> own;
      for (const Index row : groups[g]) {
        if (places[row] >= 0) {
          own.push_back(places[row]);
        }
      }
      shifts[g] += own.empty() ? 0
                               : regimes_[side]->held_out_shifts(select_rows(weights, rows_[side]),
                                                                 {own})[0];
    }
  }
  return shifts;
}

}  // namespace bquad::detail
