#pragma once

#include <algorithm>
#include <bquad/active/posterior/peak.hpp>
#include <bquad/core/random.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/empirical.hpp>
#include <cmath>

namespace bquad::detail {

/// A peak's process sees at most so many rows, since each refit costs their cube.
inline constexpr Index most_peak_rows = 448;

BQUAD_INLINE Vector Claim::heights(const Matrix& points) const {
  return frame.log_density(points).array() + log_mass;
}

BQUAD_INLINE double normal_reach(Index dimension) {
  return std::sqrt(static_cast<double>(dimension)) + 3.5;
}

BQUAD_INLINE Peak::Peak(const Survey& survey, Index row, std::uint64_t seed)
    : seed_(seed), top_(survey.heights[row]) {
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
  const double mean_variance = covariance.trace() / static_cast<double>(dimension);
  covariance.diagonal().array() +=
      count > dimension ? 1e-4 * mean_variance : (count > 0 ? mean_variance : 1);
  found_.frame = frame_of(survey.point(row), covariance / std::max(mean_variance, 1.0));
  found_.log_mass = top_ + found_.frame.log_volume();
  claim_ = found_;
  centre_ = found_.frame.mean;
  mixture_ = GaussianMixture(found_.frame);
}

BQUAD_INLINE Eigen::Array<bool, Eigen::Dynamic, 1> Peak::owns(const Matrix& points) const {
  Vector highest = Vector::Constant(points.rows(), -infinity);
  for (const Claim& rival : rivals_) {
    highest = highest.cwiseMax(rival.heights(points));
  }
  return claim_.heights(points).array() >= highest.array();
}

BQUAD_INLINE double Peak::noise() const { return std::sqrt(process_.noise_variance()); }

BQUAD_INLINE Vector Peak::doubts(const Vector& depths) const {
  return (depths.array().max(0) / static_cast<double>(dimension() + 4)).square();
}

/// At most `count` of the rows, spread as widely as they can be, starting with the first.
inline std::vector<Index> spread_rows(const Matrix& local, const std::vector<Index>& rows,
                                      const Vector& worth, Index count) {
  const Matrix points = select_rows(local, rows);
  const Vector worths = select_rows(worth, rows);
  Vector clearance = Vector::Constant(points.rows(), infinity);
  std::vector<Index> chosen;
  Index next = 0;
  do {
    chosen.push_back(rows[next]);
    clearance = clearance.cwiseMin(squared_distances(points, points.row(next).transpose()));
  } while (clearance.cwiseProduct(worths).maxCoeff(&next) > 0 && std::ssize(chosen) < count);
  return chosen;
}

BQUAD_INLINE std::vector<Index> Peak::rows_to_fit(const Survey& survey, const Matrix& local) {
  const Vector radii2 = local.rowwise().squaredNorm();
  const Eigen::Array<bool, Eigen::Dynamic, 1> own =
      owns(survey.points) && survey.heights.array() > -infinity;
  if (!own.any()) {
    return {};
  }
  top_ = own.select(survey.heights, -infinity).maxCoeff();
  const Vector depths = top_ - survey.heights.array();
  // Far rows, lower by thousands, would only blunt the model, unless there are too few others.
  const Eigen::ArrayXd below = depths.array().max(0);
  // A high row is near however far it lies, as in a heavy tail or along a curved valley.
  const double reach2 = square(normal_reach(dimension()));
  const Vector remoteness = radii2.array().max(below / 2).min(2 * below + reach2 / 3);
  const Index fewest = 3 * quadratic_terms(dimension()) / 2 + 4;
  constexpr double cliff = 100;  // times the depth of the rows before
  double deepest = reach2;
  std::vector<Index> rows;
  for (const Index row : ascending_order(remoteness)) {
    if ((own[row] || (radii2[row] < reach2 / 2 && is_finite(depths[row]))) &&
        (remoteness[row] < 3 * reach2 ||
         (std::ssize(rows) < fewest && depths[row] < cliff * deepest))) {
      rows.push_back(row);
      deepest = std::max(deepest, depths[row]);
    }
  }
  // This drops the copies in a chain too.
  return spread_rows(local, rows, (1 + doubts(depths).array()).square().inverse(), most_peak_rows);
}

BQUAD_INLINE void Peak::fit(const Survey& survey, std::vector<Claim> rivals, bool thorough) {
  rivals_ = std::move(rivals);
  claim_ = found_;
  const Matrix local = claim_.frame.to_local(survey.points);
  const std::vector<Index> rows = rows_to_fit(survey, local);
  if (rows.empty()) {
    found_.log_mass = -infinity;
    return;
  }
  // The process models how the peak differs from its frame's Gaussian. The prior's weight is known.
  LocalRows data{
      select_rows(local, rows), {}, doubts(top_ - select_rows(survey.heights, rows).array())};
  data.y =
      select_rows(survey.log_likelihoods, rows) +
      (data.x.rowwise().squaredNorm() - select_rows(survey.points, rows).rowwise().squaredNorm()) /
          2;
  const Vector trust = (1 + data.doubts.array().square()).inverse();
  offset_ = data.y.dot(trust) / trust.sum();
  data.y.array() -= offset_;
  using Kernel = LocalShape::Kernel;
  constexpr Index full_steps = 15;
  constexpr Index further_steps = 3;
  process_ = thorough ? best_local_process(data, process_.shape(), {Kernel::rbf, Kernel::matern52},
                                           full_steps)
                      : LocalProcess(data, process_.shape(),
                                     process_.shape().logs.size() > 0 ? further_steps : full_steps);
  find_edge(survey, local, rows);
  constexpr double lost_sd = 2;
  constexpr Index probes = 64;
  is_lost_ = process_.sd_at(claim_.frame.to_local(mixture_.nodes(probes, seed_, 0).points)).mean() >
             lost_sd;
  steady_ = adapt(survey, guiding_sample);
  for (int round = 0; round < 2 && !steady_ && !is_empty() && !adapt(survey, guiding_sample);
       ++round) {
  }
  for (int round = 0; thorough && mixture_.parts().size() > 1 && round < 2; ++round) {
    steady_ = adapt(survey, 2 * guiding_sample);
  }
  const double stretch = std::abs(found_.frame.log_volume() - claim_.frame.log_volume());
  steady_ = steady_ && stretch < 0.1 * static_cast<double>(dimension()) &&
            claim_.frame.squared_radii(found_.frame.mean.transpose())[0] < 0.1;
}

BQUAD_INLINE void Peak::find_edge(const Survey& survey, const Matrix& local,
                                  const std::vector<Index>& fitted) {
  edge_ = {select_rows(local, fitted), Matrix(0, dimension())};
  const double reach2 = square(normal_reach(dimension()));
  const std::vector<Index> low =
      rows_where(survey.heights.array() < top_ - 2 * reach2 && owns(survey.points));
  if (low.empty()) {
    return;
  }
  // A low row shows an edge only if the process expects much more of it.
  const Matrix points = select_rows(survey.points, low);
  const Eigen::ArrayXd expected = log_likelihoods(points);
  const Eigen::ArrayXd found = select_rows(survey.log_likelihoods, low);
  const std::vector<Index> beyond = rows_where(
      expected >
          found +
              (found == survey.floor).select(1, Eigen::ArrayXd::Constant(found.size(), reach2)) &&
      expected + survey.prior_heights(points).array() > top_ - reach2);
  edge_.outside = select_rows(select_rows(local, low), beyond);
}

BQUAD_INLINE Vector Peak::log_likelihoods(const Matrix& points) const {
  const Matrix local = claim_.frame.to_local(points);
  const Vector halves = local.rowwise().squaredNorm() / 2;
  Vector excess = process_.mean_at(local);
  // A polynomial can soar where it has no rows, so an unsure rise above the Gaussian is held back.
  // While the whole peak is unsure the Gaussian is no guide either, and would only grow.

  const double trusted = is_lost_ ? -infinity : 1;
  const std::vector<Index> risen =
      rows_where(excess.array() > trusted &&
                 (excess - halves).array() + offset_ > top_ - square(normal_reach(dimension())));
  const Vector sds = process_.sd_at(select_rows(local, risen));
  for (Index i = 0; i < sds.size(); ++i) {
    double& value = excess[risen[i]];
    value = std::max(value - 2 * std::max(sds[i] - 1, 0.0), trusted);
  }
  return (excess - halves + points.rowwise().squaredNorm() / 2).array() + offset_;
}

BQUAD_INLINE Vector Peak::heights(const Survey& survey, const Matrix& points) const {
  const Matrix run_at = survey.prior->snapped(points);
  Vector values = log_likelihoods(run_at);
  if (survey.floor > top_ - greatest_exponent) {
    values = values.unaryExpr([&](double value) {
      return value > survey.floor ? value + std::log(-std::expm1(survey.floor - value)) : -infinity;
    });
  }
  // No more is believed of the process than a modest rise above the highest row.
  const auto rise = static_cast<double>(dimension() + 4);
  values =
      (values.cwiseMin(survey.log_likelihoods.maxCoeff() + rise) + survey.prior_heights(points))
          .cwiseMin(top_ + rise);
  if (edge_.outside.rows() > 0) {
    values += edge_.chance_inside(claim_.frame.to_local(run_at)).array().log().matrix();
  }
  return rivals_.empty() ? values : owns(run_at).select(values, -infinity);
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
  // The mixture is fitted to a flatter peak, so that it reaches along the tails of a curved valley.
  constexpr double flattening = 0.65;
  constexpr double nearly_gaussian = 0.1;
  constexpr double far_from_gaussian = 0.5;
  constexpr Index points_in_part = 256;
  const Vector misfits =
      (modelled - found_.frame.log_density(nodes.points)).cwiseMax(top_ - greatest_exponent);
  const double divergence = shares.dot(misfits) - found_.log_mass;
  if (power == 1 && divergence > nearly_gaussian) {
    const Resample drawn = resample(
        shares_of(nodes.log_weights + flattening * (modelled.array() - top_).matrix()), size / 2);
    // No stray point may outweigh the rest.
    const Vector counts = drawn.counts.cwiseMin(std::sqrt(static_cast<double>(size)) / 2);
    mixture_ = GaussianMixture({select_rows(nodes.points, drawn.rows), counts / counts.sum()},
                               divergence > far_from_gaussian ? size / points_in_part : 4);
  } else {
    mixture_ = GaussianMixture(found_.frame.widened(1.1));
  }
  const Resample few = resample(shares, size / 16);
  const WeightedPoints local{claim_.frame.to_local(select_rows(nodes.points, few.rows)),
                             few.counts / few.counts.sum()};
  roughness_ =
      std::sqrt(local.weights.dot(process_.sd_at(local.points).cwiseAbs2())) + edge_.error(local);
  // Rows that could not fix a quadratic say nothing of how far off the process is.
  if (process_.rows().y.size() <= quadratic_terms(dimension()) + 1) {
    roughness_ = std::max(roughness_, 1.0);
  }
  return power == 1;
}

BQUAD_INLINE void Peak::absorb(const Peak& other) {
  mixture_.add(other.mixture_,
               std::max(0.1, 1 / (1 + std::exp(found_.log_mass - other.found_.log_mass))));
  steady_ = false;
}

BQUAD_INLINE bool Peak::covers(const Vector& point) const {
  return mixture_.least_squared_radii(point.transpose())[0] < square(normal_reach(dimension()) - 1);
}

BQUAD_INLINE bool Peak::explains(const Vector& point, double height) const {
  if (covers(point)) {
    return true;
  }
  const Vector steps = Vector::LinSpaced(7, 0.15, 0.9);
  return std::any_of(mixture_.parts().begin(), mixture_.parts().end(), [&](const Frame& part) {
    const Matrix way = claim_.frame.to_local(
        times(steps, (part.mean - point).transpose()).rowwise() + point.transpose());
    const Vector least =
        process_.mean_at(way) - process_.sd_at(way) - way.rowwise().squaredNorm() / 2;
    return least.minCoeff() + offset_ > height - 2;
  });
}

BQUAD_INLINE bool Peak::is_seen_from_one_side() const {
  // Gilbert's algorithm closes on the point of the hull that is nearest the centre.
  constexpr double margin = 0.05;
  constexpr int most_steps = 500;
  const Matrix rows =
      Frame{centre_, found_.frame.factor}.to_local(claim_.frame.from_local(process_.rows().x));
  Vector nearest = rows.colwise().mean().transpose();
  for (int step = 0; step < most_steps && nearest.norm() > margin; ++step) {
    Index row = 0;
    if (Vector(times(rows, nearest)).minCoeff(&row) > margin * nearest.norm()) {
      return true;
    }
    const Vector way = rows.row(row).transpose() - nearest;
    nearest += std::min(-nearest.dot(way) / (way.squaredNorm() + epsilon), 1.0) * way;
  }
  return false;
}

}  // namespace bquad::detail
