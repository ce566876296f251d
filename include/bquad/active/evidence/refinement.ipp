#pragma once

#include <algorithm>
#include <bquad/active/evidence/refinement.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/empirical.hpp>
#include <cmath>
#include <optional>

namespace bquad::detail {

/// Points from which to choose.
struct RefiningPool {
  Matrix points;
  Eigen::ArrayXd depths;
  /// These make the points a sample of the posterior.
  Eigen::ArrayXd log_weights;
};

/// The pool is wider than the posterior, and hopeful, since the tails are where it may be wrongly
/// low.
inline RefiningPool refining_pool(const Peak& peak, const Survey& survey, const Nodes& nodes,
                                  Index size) {
  const Matrix points = survey.prior->snapped(nodes.points);
  const Vector depths =
      (peak.top() - peak.heights(survey, nodes.points, Outlook::open).array()).max(0);
  const Eigen::ArrayXd sds = peak.surface().sd_at(points);
  const Vector hopes = (2 * sds.min(evidence::frontier_sd) - depths.array()).min(0) -
                       2 * (sds - evidence::frontier_sd).max(0);
  const Vector shares = blended_shares(nodes.log_weights, hopes);
  const Resample drawn = resample(shares, size);
  return {select_rows(points, drawn.rows), select_rows(depths, drawn.rows),
          (drawn.counts.array() / select_rows(shares, drawn.rows).array()).log() +
              select_rows(nodes.log_weights - depths, drawn.rows).array()};
}

/// Where the peak may reach farther than it is thought to, if anywhere.
inline std::optional<Index> frontier_of(const RefiningPool& pool, const Eigen::ArrayXd& sds,
                                        const Eigen::ArrayXd& free, double rise) {
  Index row = 0;
  const double hope = (sds > 0.5 && free > 0.5)
                          .select(rise * sds.min(evidence::frontier_sd) - pool.depths, -infinity)
                          .maxCoeff(&row);
  return hope > -static_cast<double>(pool.points.cols() + 2) ? std::optional(row) : std::nullopt;
}

BQUAD_INLINE Matrix refining_points(const Peak& peak, const Survey& survey, const Matrix& pending,
                                    Index count, std::uint64_t seed) {
  const Index taken = survey.size() + pending.rows();
  const Nodes nodes =
      peak.proposal().nodes(std::max(evidence::guiding_sample, 16 * count), ~seed, taken);
  const RefiningPool pool =
      refining_pool(peak, survey, nodes, std::max(evidence::refining_pool, 2 * count));
  if (pool.points.rows() < count) {
    const std::vector<Index> order = ascending_order(-peak.heights(survey, nodes.points));
    return select_rows(nodes.points, {order.begin(), order.begin() + count});
  }
  const Frame& frame = peak.claim().frame;
  const Matrix waiting = select_rows(pending, rows_where(peak.owns(pending)));

  // The edge of the support takes three points in four while its error matters.
  const WeightedPoints posterior{frame.to_local(pool.points), shares_of(pool.log_weights)};
  const bool on_edge =
      !is_finite(survey.heights.minCoeff()) && peak.edge().error(posterior) > peak.roughness() / 4;
  Matrix chosen = frame.from_local(peak.edge().next_points(
      posterior, frame.to_local(waiting), on_edge ? (3 * count + taken % 4) / 4 : 0));

  const LocalProcess& process = peak.surface().process();
  Matrix covariance = peak.surface().covariance(pool.points, waiting);
  const Eigen::ArrayXd sds = covariance.diagonal().cwiseMax(0).cwiseSqrt();
  // These lean to the tails too, but no one point that is wholly unknown may decide the choice.
  const Vector weights =
      shares_of(pool.log_weights + pool.depths / 5 + sds.min(2)).array() / (1 + sds.square());
  const Eigen::ArrayXd noise =
      peak.noise_scales(pool.depths)
              .unaryExpr([&](double doubt) { return process.noise_variance(doubt); })
              .array() *
          peak.surface().scales_at(pool.points).array().square() +
      1e-6 * sds.square() + square(epsilon);
  Eigen::ArrayXd free = peak.edge().chance_inside(posterior.points);
  while (chosen.rows() < count) {
    const Eigen::ArrayXd variances = covariance.diagonal().array().max(0);
    const Eigen::ArrayXd gains =
        Vector(times(covariance.cwiseAbs2(), weights)).array() / (variances + noise);
    Index best = 0;
    ((gains + square(square(epsilon))) * free).maxCoeff(&best);
    if ((taken + chosen.rows()) % evidence::frontier_period == 0) {
      best = frontier_of(pool, variances.sqrt(), free,
                         peak.surface().is_tilted() ? evidence::neck_rise : evidence::hidden_rise)
                 .value_or(best);
    }
    chosen = stack_rows(chosen, pool.points.row(best));
    free[best] = 0;
    const Vector column = covariance.col(best);
    add_product(covariance, column, As::is, column, As::transposed,
                -1 / (variances[best] + noise[best]));
  }
  return chosen;
}

}  // namespace bquad::detail
