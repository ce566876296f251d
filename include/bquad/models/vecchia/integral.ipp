#pragma once

// The cells have no kernel means, so their mean is summed over Sobol points, which costs no run of
// the user's function. The error of that mean has three parts: what the held-out errors show, what
// the points of one cell share, and what is shared by points beyond the reach of the rows.

#include <algorithm>
#include <array>
#include <bquad/core/rows.hpp>
#include <bquad/core/split_mix.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/measures/samples.hpp>
#include <bquad/models/vecchia/constants.hpp>
#include <bquad/models/vecchia/process.hpp>
#include <bquad/operators/automatic.hpp>
#include <bquad/operators/point_sums.hpp>
#include <cmath>
#include <utility>
#include <vector>

namespace bquad::detail {

/// The variance of the errors' weighted sum, less what it would be if they were independent.
inline double covariance_of_errors(const ExactGp& gp, WeightedPoints set, const Vector& sds) {
  const double alone = sum_of(sds.size(), [&](Index i) { return square(set.weights[i] * sds[i]); });
  const double mass = set.weights.sum();
  if (sds.size() < 2 || !is_normal(mass)) {
    return 0;
  }
  transform_entries(set.weights, [&](double weight) { return weight / mass; });
  return square(mass) * gp.weighted_sum(set).model_variance - alone;
}

/// An integral from each of some replicates.
struct ReplicatedMean {
  Vector sums = Vector(vecchia::replicates);
  double other_variance = 0;

  [[nodiscard]] double sampling_variance() const {
    return replicate_spread_weight(sums.size()) *
           sum_of(sums.size(), [&, mean = sums.mean()](Index r) { return square(sums[r] - mean); });
  }
  [[nodiscard]] double variance() const { return sampling_variance() + other_variance; }
};

BQUAD_INLINE void VecchiaProcess::spread_mass(Index node, const WeightedPoints& set,
                                              const std::vector<Index>& points, double mass,
                                              Vector& weights) const {
  const KdTree& tree = cells().tree();
  const Index child = tree[node].child;
  if (child == 0 || std::ssize(points) < vecchia::probes_per_weight || !is_finite(tree[node].cut)) {
    for (const Index row : tree.rows(node)) {
      weights[row] = mass / static_cast<double>(tree[node].count);
    }
    return;
  }
  std::array<std::vector<Index>, 2> sides;
  std::array<double, 2> masses{};
  for (const Index point : points) {
    const Index side = tree.child_for(node, set.points, point) - child;
    sides[side].push_back(point);
    masses[side] += set.weights[point];
  }
  for (const Index side : {0, 1}) {
    spread_mass(child + side, set, sides[side], masses[side], weights);
  }
}

// The errors keep their own sds, and take their correlations from the coarse process.
BQUAD_INLINE double VecchiaProcess::shared_variance(const Matrix& points,
                                                    const Vector& weighted_sds) const {
  const ExactGp& gp = *coarse_()->exact();
  Vector sds = gp.predict(points).sd;
  transform_entries(
      sds, [least = std::sqrt(noise_floor(gp.data().size()) * gp.amplitude() * gp.kernel_scale())](
               double sd) { return std::max(sd, least); });
  return covariance_of_errors(
      gp, {points, tabulate(sds.size(), [&](Index i) { return weighted_sds[i] / sds[i]; })}, sds);
}

BQUAD_INLINE IntegralPosterior VecchiaProcess::weighted_sum(const WeightedPoints& set) const {
  const Cells& all = cells();
  const Index count = set.weights.size();
  Vector within = Vector::Zero(count);  // each cell's part, at its first point
  Vector beyond = Vector::Zero(count);  // the weighted sd of a point that no held-out row is like
  all.for_each(set.points, [&](const Cell& cell, const std::vector<Index>& rows) {
    const bool is_thinned =
        all.size() > vecchia::most_examined_cells && std::ssize(rows) <= vecchia::few_probes;
    if (is_thinned && split_mix(cell.node) % vecchia::cell_thinning != 0) {
      return;
    }
    const double stands_for = is_thinned ? vecchia::cell_thinning : 1;
    const std::shared_ptr<const ExactGp> gp = all.gp(cell);
    const WeightedPoints part{select_rows(set.points, rows), select_rows(set.weights, rows)};
    const Prediction at = gp->predict(part.points);
    within[rows.front()] = stands_for * cell.amplitude * covariance_of_errors(*gp, part, at.sd);
    for (Index i = 0; i < at.sd.size(); ++i) {
      beyond[rows[i]] = square(at.sd[i]) > cell.greatest_variance
                            ? stands_for * part.weights[i] * std::sqrt(cell.amplitude) * at.sd[i]
                            : 0;
    }
  });
  std::vector<Index> outer = every_row(count);
  std::erase_if(outer, [&](Index point) { return beyond[point] == 0; });
  const double shared =
      outer.size() > 1 ? shared_variance(select_rows(set.points, outer), select_rows(beyond, outer))
                       : 0;

  IntegralPosterior result{Vector(data_.size()),
                           dot(set.weights.data(), mean_at(set.points).data(), count)};
  const Vector& weights = result.weights;
  spread_mass(0, set, every_row(count), set.weights.sum(), result.weights);
  const Prediction& held_out = all.leave_one_out();
  const Vector errors =
      tabulate(data_.size(), [&](Index i) { return weights[i] * (data_.y[i] - held_out.mean[i]); });
  result.model_variance =
      std::max(within.sum(),
               sum_of(data_.size(), [&](Index i) { return square(weights[i] * held_out.sd[i]); })) +
      std::max(shared, 0.0);
  // Every cell may err the same way, which the errors' sum would show.
  result.residual_variance = std::max(errors.squaredNorm(), square(errors.sum()));
  return result;
}

BQUAD_INLINE void VecchiaProcess::sample_mean(const AnyMeasure& measure, const MeansRule& rule,
                                              IntegralPosterior& posterior) const {
  const double aim = vecchia::sampling_share * posterior.statistical_variance();
  ReplicatedMean plain;
  ReplicatedMean controlled;
  const auto sample = [&](Index size, const ExactProcess* control, double known) {
    const bool may_interpolate = aim > square(vecchia::least_interpolated_sd);
    Matrix points(vecchia::replicates * size, measure.dimension);
    Matrix weights(size, vecchia::replicates);
    for (Index r = 0; r < vecchia::replicates; ++r) {
      const WeightedPoints set = may_interpolate ? many_even_points(measure, size, seed_, r)
                                                 : even_points(measure, size, seed_, r);
      points.middleRows(r * size, size) = set.points;
      set_column(weights, r, set.weights);
    }
    const Vector means = mean_at(points);
    const Vector controls = control != nullptr ? control->mean_at(points) : Vector();
    for (Index r = 0; r < vecchia::replicates; ++r) {
      plain.sums[r] = dot(column_of(weights, r), &means[r * size], size);
      if (control != nullptr) {
        controlled.sums[r] =
            known + plain.sums[r] - dot(column_of(weights, r), &controls[r * size], size);
      }
    }
  };
  const ExactProcess& coarse = *coarse_();
  const Estimate known = coarse.integral_by(rule).estimate;
  controlled.other_variance = square(known.numerical_error);
  sample(vecchia::first_points, &coarse, known.mean);
  // With jitter, the known integral is that of another mean.
  const bool is_controlled =
      vecchia::worthwhile_control * controlled.variance() < plain.variance() &&
      std::none_of(known.warnings.begin(), known.warnings.end(),
                   [](const Warning& each) { return each.code == "jitter"; });
  const ReplicatedMean& chosen = is_controlled ? controlled : plain;
  const double terms = mean_terms() + (is_controlled ? coarse.mean_terms() : 0);
  const Index most = std::clamp(std::min(vecchia::points_per_row * data_.size(),
                                         static_cast<Index>(vecchia::most_terms / terms)),
                                vecchia::fewest_points, vecchia::most_points) /
                     vecchia::replicates;
  for (Index size = vecchia::first_points; chosen.sampling_variance() > aim && 2 * size <= most;) {
    // With twice the Sobol points, the variance is about a third.
    double variance = chosen.sampling_variance();
    while (variance > aim && 2 * size <= most) {
      size *= 2;
      variance /= 3;
    }
    sample(size, is_controlled ? &coarse : nullptr, known.mean);
  }
  const ReplicatedMean& best = chosen.variance() < plain.variance() ? chosen : plain;
  posterior.mean = best.sums.mean();
  posterior.numerical_variance = best.variance();
}

BQUAD_INLINE Quadrature VecchiaProcess::integral_by(const AnyMeasure& measure,
                                                    const MeansRule& rule) const {
  IntegralPosterior posterior = weighted_sum(even_points(measure, vecchia::error_probes, seed_));
  if (measure.samples) {  // whose points do each add an error of their own
    const Vector& weights = measure.samples->weights();
    posterior.mean = dot(weights.data(), mean_at(measure.samples->points()).data(), weights.size());
    posterior.model_variance +=
        weights.squaredNorm() *
        predict(typical_points(measure, coverage_probes, seed_)).sd.squaredNorm() / coverage_probes;
  } else {
    sample_mean(measure, rule, posterior);
  }
  return {with_integral(summary(), posterior), std::move(posterior.weights)};
}

BQUAD_INLINE std::optional<Quadrature> VecchiaProcess::integral_over(
    const AnyMeasure& other) const {
  return integral_by(other, means_rule(Automatic(), other));
}

}  // namespace bquad::detail
