#pragma once

#include <algorithm>
#include <bquad/active/posterior/refinement.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/empirical.hpp>
#include <cmath>
#include <optional>

namespace bquad::detail {

/// Points from which to choose, in the peak's frame.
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
  const Matrix local = peak.claim().frame.to_local(survey.prior->snapped(nodes.points));
  const Vector depths = peak.top() - peak.heights(survey, nodes.points).array();
  const Vector tilts = (peak.process().sd_at(local) - depths).cwiseMin(0).cwiseMax(-depths) / 2;
  const Resample drawn = resample(shares_of(nodes.log_weights + tilts), size);
  return {select_rows(local, drawn.rows), select_rows(depths, drawn.rows),
          drawn.counts.array().log() - select_rows(depths + tilts, drawn.rows).array()};
}

/// Where the peak may reach farther than it is thought to, if anywhere.
inline std::optional<Index> frontier_of(const RefiningPool& pool, const Eigen::ArrayXd& sds,
                                        const Eigen::ArrayXd& free) {
  constexpr double sds_above = 3;
  constexpr double greatest_sd = 4;
  Index row = 0;
  const double hope = (sds > 0.5 && free > 0.5)
                          .select(sds_above * sds.min(greatest_sd) - pool.depths, -infinity)
                          .maxCoeff(&row);
  return hope > -static_cast<double>(pool.points.cols() + 2) ? std::optional(row) : std::nullopt;
}

BQUAD_INLINE Matrix refining_points(const Peak& peak, const Survey& survey, const Matrix& pending,
                                    Index count, std::uint64_t seed) {
  constexpr Index pool_size = 320;
  const Index taken = survey.size() + pending.rows();
  const Nodes nodes = peak.proposal().nodes(std::max(guiding_sample, 16 * count), ~seed, taken);
  const RefiningPool pool = refining_pool(peak, survey, nodes, std::max(pool_size, 2 * count));
  if (pool.points.rows() < count) {
    const std::vector<Index> order = ascending_order(-peak.heights(survey, nodes.points));
    return select_rows(nodes.points, {order.begin(), order.begin() + count});
  }
  const Frame& frame = peak.claim().frame;
  const Matrix waiting = frame.to_local(select_rows(pending, rows_where(peak.owns(pending))));

  // An edge takes three points in four while its error matters.
  const WeightedPoints posterior{pool.points, shares_of(pool.log_weights)};
  const bool on_edge = peak.edge().error(posterior) > peak.roughness() / 4;
  Matrix chosen =
      peak.edge().next_points(posterior, waiting, on_edge ? (3 * count + taken % 4) / 4 : 0);

  LocalProcess process = peak.process();
  process.expect(waiting);
  Matrix covariance = process.covariance(pool.points);
  const Eigen::ArrayXd sds = covariance.diagonal().cwiseMax(0).cwiseSqrt();
  // These lean to the tails too, but no one point that is wholly unknown may decide the choice.
  const Vector weights =
      shares_of(pool.log_weights + pool.depths / 5 + sds.min(2)).array() / (1 + sds.square());
  const Eigen::ArrayXd noise =
      peak.doubts(pool.depths)
          .unaryExpr([&](double doubt) { return process.noise_variance(doubt); })
          .array() +
      1e-6 * sds.square().maxCoeff() + square(epsilon);
  Eigen::ArrayXd free = peak.edge().chance_inside(pool.points);
  while (chosen.rows() < count) {
    const Eigen::ArrayXd variances = covariance.diagonal().array().max(0);
    const Eigen::ArrayXd gains =
        Vector(times(covariance.cwiseAbs2(), weights)).array() / (variances + noise);
    Index best = 0;
    ((gains + square(square(epsilon))) * free).maxCoeff(&best);
    if ((taken + chosen.rows()) % 4 == 0) {
      best = frontier_of(pool, variances.sqrt(), free).value_or(best);
    }
    chosen = stack_rows(chosen, pool.points.row(best));
    free[best] = 0;
    const Vector column = covariance.col(best);
    add_product(covariance, column, As::is, column, As::transposed,
                -1 / (variances[best] + noise[best]));
  }
  return frame.from_local(chosen);
}

}  // namespace bquad::detail
