#pragma once

#include <algorithm>
#include <bquad/active/rare/event.hpp>
#include <bquad/core/numbers.hpp>
#include <bquad/core/random.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/empirical.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/operators/point_sums.hpp>
#include <cmath>

namespace bquad::detail {

/// Some of the nodes, chosen for how much their side is in doubt, with weights that stand for all.
struct DoubtfulNodes {
  DoubtfulNodes(const LimitState& limit, const Nodes& nodes, double caution, Index size) {
    Prediction all = limit.predict(nodes.points);
    // When no side is in doubt, this leaves the nodes that are nearest the limit.
    constexpr double nearest_share = 0.01;
    least_sd =
        EmpiricalLaw(all.mean.cwiseAbs(), Vector::Ones(all.mean.size())).quantile(nearest_share) /
        4;
    all.sd = all.sd.cwiseMax(least_sd);
    const Eigen::ArrayXd doubts = chance_of_wrong_side(all, caution).sqrt();
    const Vector log_shares = nodes.log_weights.array() + doubts.log();
    const Resample drawn = resample(shares_of(log_shares), size);
    points = select_rows(nodes.points, drawn.rows);
    means = select_rows(all.mean, drawn.rows);

    weights = std::exp(log_total(log_shares)) / static_cast<double>(size) *
              drawn.counts.cwiseQuotient(select_rows(doubts.matrix(), drawn.rows));
  }

  Matrix points;
  Vector means;

  Vector weights;
  double least_sd = 0;
};

/// By how much the probability under each of some draws of the margin exceeds that under its mean.
inline Vector drawn_errors(const LimitState& limit, std::uint64_t seed) {
  constexpr Index sample_size = 32768;
  constexpr Index doubtful_size = 768;
  constexpr Index draws = 1000;
  // The model chose the points to which it is fitted, which flatters it by about this factor.
  constexpr double caution = 1.5;
  const DoubtfulNodes nodes(limit, limit.nodes(sample_size, 0), caution, doubtful_size);
  const Frame law =
      frame_of(nodes.means,
               square(caution) * limit.covariance(nodes.points, Matrix(0, nodes.points.cols())));
  Random random = random_for(seed, Stream::posterior);
  Matrix normals = random.normals(draws, nodes.means.size());
  // The amplitude is unsure too, which makes the draws Student's t.
  const double half_freedom =
      static_cast<double>(std::max(limit.size() - nodes.points.cols() - 1, Index{3})) / 2;
  for (Index draw = 0; draw < draws; ++draw) {
    normals.row(draw) *= std::sqrt(half_freedom / random.gamma(half_freedom));
  }
  const Matrix events = (law.from_local(normals).array() < 0).cast<double>();
  return times(events, nodes.weights).array() -
         (nodes.means.array() < 0).select(nodes.weights, 0).sum();
}

/// The factor by which the probability changes if each run scatters as the fitted noise does.
inline double scatter_factor(const LimitState& limit) {
  constexpr Index sample_size = 8192;
  const Nodes nodes = limit.nodes(sample_size, 0);
  const Vector means = limit.mean_at(nodes.points);
  const double sd = std::sqrt(limit.noise_variance()) + square(epsilon);
  double beneath = 0;
  double scattered = 0;
  for (Index row = 0; row < means.size(); ++row) {
    const double weight = std::exp(nodes.log_weights[row]);
    beneath += means[row] < 0 ? weight : 0;
    scattered += weight * normal_cdf(-means[row] / sd);
  }
  return beneath > 0 ? scattered / beneath : 1;
}

BQUAD_INLINE Quantity event_probability(const LimitState& limit, const StandardMeasure& measure,
                                        std::uint64_t seed) {
  constexpr Index replicates = 8;
  constexpr Index sample_size = 16384;
  Vector totals(measure.atoms() ? 1 : replicates);
  double variance = 0;
  for (Index r = 0; r < totals.size(); ++r) {
    const Nodes nodes = limit.nodes(sample_size, r + 1);
    totals[r] = std::exp(
        log_total((limit.mean_at(nodes.points).array() < 0).select(nodes.log_weights, -infinity)));
    // Drawn atoms make a binomial count, which may be 0 by chance.
    const auto atoms = static_cast<double>(nodes.points.rows());
    variance = measure.atoms_are_drawn() ? (totals[r] + 2 / atoms) / atoms : 0;
  }
  const double value = totals.mean();
  if (totals.size() > 1) {
    constexpr double student_over_normal = 1.21;  // at 95%, for so few replicates
    variance = square(student_over_normal) * (totals.array() - value).square().sum() *
               replicate_spread_weight(replicates);
  }
  const double sd = std::sqrt(variance + square(value) * measure.variance());
  const Vector errors = drawn_errors(limit, seed);
  Quantity probability{
      value, {EmpiricalLaw(errors, Vector::Ones(errors.size())), sd, sd, {0, 1}}, {}};
  constexpr double notable_change = 0.2;
  if (const double factor = scatter_factor(limit); std::abs(factor - 1) > notable_change) {
    warn(probability.warnings,
         {"scatter", text("This is the probability for the function beneath the values' scatter. "
                          "With the scatter, that for a new run is about ",
                          roughly(factor * value), ".")});
  }
  return probability;
}

BQUAD_INLINE Matrix limit_points(const LimitState& limit, const Matrix& pending, Index count,
                                 Index turn) {
  constexpr Index sample_size = 8192;
  constexpr Index pool_size = 400;
  // Every few points distrust the model much more, to find a region that it has ruled out too soon.
  constexpr double caution = 1.5;
  constexpr double distrust = 5;
  constexpr Index period = 3;
  const Nodes nodes = limit.nodes(std::max(sample_size, 8 * count), 1000 + turn);
  const DoubtfulNodes usual(limit, nodes, caution, std::max(pool_size, count));
  const DoubtfulNodes bold(limit, nodes, distrust, std::max(pool_size, count));
  const Matrix pool = stack_rows(usual.points, bold.points);
  Matrix covariance = limit.covariance(pool, pending);
  const double noise =
      limit.noise_variance() + 1e-9 * covariance.diagonal().maxCoeff() + square(square(epsilon));
  const Vector means = join(usual.means, bold.means);
  Matrix chosen(count, pool.cols());
  std::vector<bool> is_free(pool.rows(), true);
  for (Index row = 0; row < count; ++row) {
    const Vector variances = covariance.diagonal().cwiseMax(0).array() + noise;
    const bool is_bold = (turn + row) % period == 0;
    const Vector weights = join(is_bold ? 0 * usual.weights : usual.weights,
                                is_bold ? bold.weights : 0 * bold.weights);
    const Eigen::ArrayXd doubts =
        chance_of_wrong_side({means, variances.cwiseSqrt().cwiseMax(usual.least_sd)},
                             is_bold ? distrust : caution) +
        square(epsilon);
    // A run removes about the square of its correlation with each point from that point's doubt.
    const Vector worths = weights.array() * doubts / variances.array();
    const Vector gains = times(covariance.cwiseAbs2(), worths / worths.maxCoeff());
    const auto gain_of = [&](Index i) { return is_free[i] ? gains[i] / variances[i] : -1; };
    Index best = 0;
    for (Index i = 1; i < pool.rows(); ++i) {
      best = gain_of(i) > gain_of(best) ? i : best;
    }
    for (Index i = 0; i < pool.rows(); ++i) {
      is_free[i] = is_free[i] && pool.row(i) != pool.row(best);
    }
    chosen.row(row) = pool.row(best);
    const Vector column = covariance.col(best);
    add_product(covariance, column, As::is, column, As::transposed, -1 / variances[best]);
  }
  return chosen;
}

}  // namespace bquad::detail
