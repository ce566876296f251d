#pragma once

#include <algorithm>
#include <bquad/active/evidence/peak.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/empirical.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE Vector Claim::heights(const Matrix& points) const {
  return shifted(frame.log_density(points), log_mass);
}

BQUAD_INLINE double normal_reach(Index dimension) {
  return std::sqrt(static_cast<double>(dimension)) + 3.5;
}

BQUAD_INLINE Peak::Peak(const Survey& survey, Index row, std::uint64_t seed)
    : seed_(seed), top_row_(row), top_(survey.heights[row]) {
  // The nearest rows that are clearly lower give a first width.
  const Index dimension = survey.dimension();
  const Vector distances = squared_distances(survey.points, survey.point(row));
  Matrix covariance = Matrix::Zero(dimension, dimension);
  Index count = 0;
  for (const Index other : ascending_order(distances)) {
    const double depth = top_ - survey.heights[other];
    if (depth > 3 && distances[other] > 0 && count < 4 * dimension + 2) {
      const Vector offset = survey.point(other) - survey.point(row);
      add_product(covariance, offset, As::is, offset, As::transposed,
                  static_cast<double>(dimension) / (2 * (is_finite(depth) ? depth : 8)));
      ++count;
    }
  }
  covariance /= static_cast<double>(std::max(count, Index{1}));
  const double mean_variance = diagonal_of(covariance).sum() / static_cast<double>(dimension);
  add_to_diagonal(covariance,
                  count > dimension ? 1e-4 * mean_variance : (count > 0 ? mean_variance : 1));
  found_.frame = frame_of(survey.point(row), 1 / std::max(mean_variance, 1.0) * covariance);
  found_.log_mass = top_ + found_.frame.log_volume();
  claim_ = found_;
  centre_ = found_.frame.mean;
  mixture_ = GaussianMixture(found_.frame);
}

BQUAD_INLINE Vector Peak::advantage(const Matrix& points) const {
  Vector highest = Vector::Constant(points.rows(), -infinity);
  for (const Claim& rival : rivals_) {
    highest = greater_of(highest, rival.heights(points));
  }
  return claim_.heights(points) - highest;
}

BQUAD_INLINE double Peak::noise() const { return std::sqrt(surface_.process().noise_variance()); }

BQUAD_INLINE void Peak::fit(const Survey& survey, std::vector<Claim> rivals, bool thorough) {
  rivals_ = std::move(rivals);
  claim_ = found_;
  const Matrix local = claim_.frame.to_local(survey.points);
  std::vector<Index> rows = rows_to_fit(survey, local);
  if (rows.empty()) {
    found_.log_mass = -infinity;
    return;
  }
  if (steady_ && !thorough && rows.size() == rows_.size() && edge_.outside.rows() == 0 &&
      std::ranges::max(rows) == std::ranges::max(rows_)) {
    find_edge(survey, local);
    return;
  }
  rows_ = std::move(rows);
  const double growth = roughness_ > 0.3 ? 1.3 : 1.5;
  const bool due =
      thorough || static_cast<double>(rows_.size()) > growth * static_cast<double>(thorough_at_);
  thorough_at_ = due ? rows_.size() : thorough_at_;
  surface_.fit(survey, claim_.frame, rows_, noise_scales(depths_of(survey, rows_)), due);
  heed_deep_rows(survey);
  find_edge(survey, local);
  is_lost_ = surface_.sd_at(mixture_.nodes(evidence::lost_probes, seed_, 0).points).mean() >
             evidence::lost_sd;
  steady_ = adapt(survey, evidence::guiding_sample);
  for (int round = 0;
       round < 2 && !steady_ && !is_empty() && !adapt(survey, evidence::guiding_sample); ++round) {
  }
  // A mixture creeps along a ridge, so it is adapted for as long as it spreads.
  for (int round = 0; mixture_.parts().size() > 1 && round < (thorough ? 6 : 3); ++round) {
    const double before = found_.frame.log_volume();
    steady_ = adapt(survey, (thorough ? 2 : 1) * evidence::guiding_sample);
    if (steady_ && found_.frame.log_volume() < before + 0.05 && round >= (thorough ? 1 : 0)) {
      break;
    }
  }
  const double stretch = std::abs(found_.frame.log_volume() - claim_.frame.log_volume());
  steady_ = steady_ && stretch < 0.1 * static_cast<double>(dimension()) &&
            claim_.frame.squared_radius(found_.frame.mean) < 0.1;
}

BQUAD_INLINE Vector Peak::log_likelihoods(const Matrix& points, Outlook outlook) const {
  const Vector gaussian = surface_.gaussian_at(points);
  Vector excess = surface_.excess_at(points);
  // While the whole peak is unsure the Gaussian is no guide either, and would only grow.
  const double trusted = outlook == Outlook::open ? infinity : (is_lost_ ? -infinity : 1);
  const Vector below = shifted(plus_multiple(-gaussian, 0.5, squared_lengths(points)), top_);
  const double reach2 = square(normal_reach(dimension()));
  const std::vector<Index> risen = rows_where(
      excess.size(), [&](Index i) { return excess[i] > std::max(trusted, below[i] - reach2); });
  const Vector sds = surface_.sd_at(select_rows(points, risen));
  for (Index i = 0; i < sds.size(); ++i) {
    double& value = excess[risen[i]];
    if (sds[i] > 1) {
      value = std::max(std::min(value, below[risen[i]] + 2) + 1 - square(sds[i]), trusted);
    }
  }
  return gaussian + excess;
}

BQUAD_INLINE Vector Peak::heights(const Survey& survey, const Matrix& points,
                                  Outlook outlook) const {
  const Matrix run_at = survey.prior->snapped(points);
  const Vector values = log_likelihoods(run_at, outlook);
  const Vector priors = survey.prior->log_densities(points);
  const Vector advantages = rivals_.empty() ? Vector::Ones(points.rows()) : advantage(run_at);
  // No more is believed of the process than a modest rise above the highest row.
  const auto rise = static_cast<double>(dimension() + 4);
  const double ceiling = survey.log_likelihoods.maxCoeff() + rise;
  const bool has_floor = survey.floor > top_ - greatest_exponent;
  const Vector own = tabulate(points.rows(), [&](Index i) {
    if (advantages[i] < 0 || (has_floor && values[i] <= survey.floor)) {
      return -infinity;
    }
    const double over_floor =
        values[i] + (has_floor ? std::log(-std::expm1(survey.floor - values[i])) : 0);
    return std::min(std::min(over_floor, ceiling) + priors[i], top_ + rise);
  });
  return edge_.outside.rows() > 0
             ? own + logarithms_of(edge_.chance_inside(claim_.frame.to_local(run_at)))
             : own;
}

}  // namespace bquad::detail
