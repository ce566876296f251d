#pragma once

#include <algorithm>
#include <bquad/active/evidence/peak.hpp>
#include <bquad/core/random.hpp>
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

BQUAD_INLINE Vector blended_shares(const Vector& log_weights, const Vector& heights) {
  Vector shares = Vector::Zero(heights.size());
  for (const double power : evidence::blended_powers) {
    shares += shares_of(plus_multiple(log_weights, power, heights));
  }
  return shares / static_cast<double>(evidence::blended_powers.size());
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

BQUAD_INLINE Vector Peak::depths_of(const Survey& survey, const std::vector<Index>& rows) const {
  return tabulate(std::ssize(rows), [&](Index i) { return top_ - survey.heights[rows[i]]; });
}

BQUAD_INLINE double Peak::noise() const { return std::sqrt(surface_.process().noise_variance()); }

BQUAD_INLINE Vector Peak::noise_scales(const Vector& depths) const {
  return entrywise(depths, [&](double depth) {
    return square(std::max(depth, 0.0) / static_cast<double>(dimension() + 4));
  });
}

/// At most `count` of the rows, spread as widely as they can be, starting with the first.
inline std::vector<Index> spread_rows(const Matrix& local, const std::vector<Index>& rows,
                                      const Vector& worths, Index count) {
  const Matrix points = select_rows(local, rows);
  Vector clearance = Vector::Constant(points.rows(), infinity);
  std::vector<Index> chosen;
  Index next = 0;
  do {
    chosen.push_back(rows[next]);
    clearance = lesser_of(clearance, squared_distances(points, copy_of_row(points, next)));
  } while (products_of(clearance, worths).maxCoeff(&next) > 0 && std::ssize(chosen) < count);
  return chosen;
}

BQUAD_INLINE std::vector<Index> Peak::rows_to_fit(const Survey& survey, const Matrix& local) {
  const Vector advantages = advantage(survey.points);
  const Vector covered = cover(survey.points);
  std::vector<Index> own = survey.rows_above(-infinity);
  std::erase_if(own, [&](Index row) { return advantages[row] < 0; });
  if (own.empty()) {
    return {};
  }
  std::vector<Index> held = own;
  std::erase_if(held, [&](Index row) { return covered[row] <= 0 && survey.heights[row] > top_; });
  held = held.empty() ? own : held;
  top_row_ = held[place_of_greatest(select_rows(survey.heights, held))];
  top_ = survey.heights[top_row_];
  const Vector depths =
      entrywise(survey.heights, [&](double height) { return std::max(top_ - height, 0.0); });
  const Vector radii2 = squared_lengths(local);
  // A high row is near however far it lies, as in a heavy tail or along a curved valley. But one
  // that is beyond the mass and far above its slope may be on another peak.
  const double reach2 = square(normal_reach(dimension()));
  const Vector remoteness = tabulate(survey.size(), [&](Index row) {
    return std::clamp(radii2[row], depths[row] / 2, 2 * depths[row] + reach2 / 3);
  });
  const Index fewest = 3 * quadratic_terms(dimension()) / 2 + 4;
  double deepest = reach2;
  std::vector<Index> rows;
  for (const Index row : ascending_order(remoteness)) {
    const double depth = depths[row];
    const double from_mass = square(normal_reach(dimension()) - covered[row]);
    const bool is_usable = is_finite(depth) && (advantages[row] >= 0 || radii2[row] < reach2 / 2) &&
                           (from_mass < 1.5 * reach2 || depth > std::min(from_mass / 8, reach2));
    // Deep rows would only blunt the model, unless they are among its mass or there are few others.
    if (is_usable &&
        (remoteness[row] < 3 * reach2 || (covered[row] > 0 && depth < evidence::cliff * reach2) ||
         (std::ssize(rows) < fewest && depth < evidence::cliff * deepest))) {
      rows.push_back(row);
      deepest = std::max(deepest, depth);
    }
  }
  // This drops the copies in a chain too.
  const Vector worths = entrywise(noise_scales(depths_of(survey, rows)),
                                  [](double scale) { return 1 / square(1 + scale); });
  return rows.empty() ? rows : spread_rows(local, rows, worths, evidence::most_peak_rows);
}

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

BQUAD_INLINE void Peak::heed_deep_rows(const Survey& survey) {
  const Matrix points = select_rows(survey.points, rows_);
  const Vector priors = survey.prior->log_densities(points);
  const Vector modelled = log_likelihoods(points, Outlook::open) + priors;
  const Vector found = depths_of(survey, rows_);
  const auto bulk = static_cast<double>(dimension() + 4);
  const double least_scale =
      evidence::censored_sd / std::sqrt(surface_.process().noise_variance(1) -
                                        surface_.process().noise_variance() + square(epsilon));
  Vector values = select_rows(survey.log_likelihoods, rows_);
  Vector scales = noise_scales(found);
  Index belied = 0;
  bool has_censored = false;
  for (Index i = 0; i < found.size(); ++i) {
    const double expected = top_ - modelled[i];
    belied += expected < bulk && found[i] > expected + 6 + 3 * std::min(noise(), 1.0) ? 1 : 0;
    // A deep row is so doubted that the surface may put mass on it. It then stands in as less deep.
    if (expected < 1.5 * bulk && found[i] > evidence::censored_depth * bulk) {
      values[i] = top_ - evidence::censored_depth * bulk - priors[i];
      scales[i] = std::max(square(evidence::censored_depth), least_scale);
      has_censored = true;
    }
  }
  is_smeared_ = belied > 2 + found.size() / 20;
  if (has_censored) {
    surface_.condition(points, values, scales);
  }
}

BQUAD_INLINE void Peak::find_edge(const Survey& survey, const Matrix& local) {
  edge_ = {select_rows(local, rows_), Matrix(0, dimension())};
  const double reach2 = square(normal_reach(dimension()));
  const Vector advantages = advantage(survey.points);
  const std::vector<Index> low = rows_where(survey.size(), [&](Index row) {
    return survey.heights[row] < top_ - 2 * reach2 && advantages[row] >= 0;
  });
  if (low.empty()) {
    return;
  }
  // A low row shows an edge only if the process expects much more of it.
  const Matrix points = select_rows(survey.points, low);
  const Vector expected = log_likelihoods(points, Outlook::wary);
  const Vector priors = survey.prior->log_densities(points);
  edge_.outside = select_rows(select_rows(local, low), rows_where(points.rows(), [&](Index i) {
                                const double found = survey.log_likelihoods[low[i]];
                                return expected[i] > found + (found == survey.floor ? 1 : reach2) &&
                                       expected[i] + priors[i] > top_ - reach2;
                              }));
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

BQUAD_INLINE GaussianMixture Peak::proposal() const {
  // The wide parts bound the weights in a heavy tail.
  GaussianMixture wide = mixture_;
  wide.add(mixture_.widened(1.6), 0.2);
  wide.add(found_.frame.widened(3), 0.04);
  return wide;
}

BQUAD_INLINE bool Peak::adapt(const Survey& survey, Index size) {
  const Nodes nodes = proposal().nodes(size, seed_, 1000 + adaptations_++);
  const Vector modelled = heights(survey, nodes.points);
  const Vector log_weights = nodes.log_weights + modelled;
  found_.log_mass = log_total(log_weights);
  if (is_empty()) {
    return true;
  }
  // Flatter weights make a shorter step, which the sample can judge.
  const auto least_size = static_cast<double>(10 * dimension() + 40);
  Vector shares = shares_of(log_weights);
  double power = 1;
  while (1 / shares.squaredNorm() < least_size && power > 1e-6) {
    power *= 0.7;
    shares = shares_of(power * log_weights);
  }
  if (1 / shares.squaredNorm() < static_cast<double>(dimension() + 2)) {
    return false;
  }
  found_.frame = frame_of({nodes.points, shares});
  centre_ = transpose_times(survey.prior->snapped(nodes.points), shares);
  const Vector misfits =
      entrywise(modelled - found_.frame.log_density(nodes.points),
                [&](double each) { return std::max(each, top_ - greatest_exponent); });
  const double divergence = shares.dot(misfits) - found_.log_mass;
  const Index had = std::ssize(mixture_.parts());
  if (power == 1 ? divergence > evidence::nearly_gaussian : had > 1) {
    const Resample drawn =
        resample(blended_shares(nodes.log_weights, shifted(modelled, -top_)), size / 2);
    // No stray point may outweigh the rest.
    const Vector counts =
        lesser_of(drawn.counts,
                  Vector::Constant(drawn.counts.size(), std::sqrt(static_cast<double>(size)) / 2));
    const WeightedPoints set{select_rows(nodes.points, drawn.rows), counts / counts.sum()};
    const Index parts =
        power < 1 || divergence > evidence::far_from_gaussian ? size / 256 : evidence::few_parts;
    // Parts that are kept can close on a narrow place, but now and then they are dealt afresh.
    if (had < parts - 1 || had > 2 * parts ||
        (size == evidence::guiding_sample && adaptations_ % 8 == 0)) {
      mixture_ = GaussianMixture(set, parts);
    }
    for (int round = 0; round < 3; ++round) {
      mixture_.improve(set);
    }
  } else {
    mixture_ = GaussianMixture(found_.frame.widened(1.1));
  }
  const Resample few = resample(shares, size / 16);
  const Matrix points = select_rows(nodes.points, few.rows);
  const WeightedPoints local{claim_.frame.to_local(points), few.counts / few.counts.sum()};
  roughness_ = std::sqrt(local.weights.dot(entrywise(surface_.sd_at(points), square<double>))) +
               edge_.error(local);
  roughness_ = std::max(roughness_, has_few_rows() ? 1.0 : 0.0);
  return power == 1;
}

BQUAD_INLINE bool Peak::meets(const Peak& other) const {
  return std::ranges::any_of(mixture_.parts(), [&](const Frame& a) {
    return std::ranges::any_of(other.mixture_.parts(), [&](const Frame& b) {
      const Frame joint = frame_of(a.mean, plus_multiple(a.covariance(), 1, b.covariance()));
      return joint.squared_radius(b.mean) < square(evidence::peaks_apart);
    });
  });
}

BQUAD_INLINE void Peak::absorb(const Peak& other) {
  mixture_.add(other.mixture_,
               std::max(0.1, 1 / (1 + std::exp(found_.log_mass - other.found_.log_mass))));
  steady_ = false;
}

BQUAD_INLINE Vector Peak::cover(const Matrix& points) const {
  return entrywise(mixture_.least_squared_radii(points),
                   [&](double radius2) { return normal_reach(dimension()) - std::sqrt(radius2); });
}

BQUAD_INLINE bool Peak::explains(const Vector& point, double height) const {
  if (covers(point, 1)) {
    return true;
  }

  return std::any_of(mixture_.parts().begin(), mixture_.parts().end(), [&](const Frame& part) {
    const Matrix way = tabulate(7, dimension(), [&](Index step, Index axis) {
      return std::lerp(point[axis], part.mean[axis], 0.15 + 0.125 * static_cast<double>(step));
    });
    const Vector least =
        plus_multiple(Vector(log_likelihoods(way, Outlook::open) - surface_.sd_at(way)), -0.5,
                      squared_lengths(way));
    return least.minCoeff() > height - 2;
  });
}

BQUAD_INLINE bool Peak::is_seen_from_one_side(const Survey& survey) const {
  // Gilbert's algorithm closes on the point of the hull that is nearest the centre.
  const Matrix rows =
      Frame{centre_, found_.frame.factor}.to_local(select_rows(survey.points, rows_));
  Vector nearest = centroid_of(rows);
  for (int step = 0; step < evidence::hull_steps && nearest.norm() > evidence::hull_margin;
       ++step) {
    Index row = 0;
    if (Vector(times(rows, nearest)).minCoeff(&row) > evidence::hull_margin * nearest.norm()) {
      return true;
    }
    const Vector way = copy_of_row(rows, row) - nearest;
    nearest += std::min(-nearest.dot(way) / (way.squaredNorm() + epsilon), 1.0) * way;
  }
  return false;
}

}  // namespace bquad::detail
