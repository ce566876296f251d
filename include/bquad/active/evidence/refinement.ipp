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
  Vector depths;
  /// These make the points a sample of the posterior.
  Vector log_weights;
};

/// The pool is wider than the posterior, and hopeful, since the tails are where it may be wrongly
/// low.
inline RefiningPool refining_pool(const Peak& peak, const Survey& survey, const Nodes& nodes,
                                  Index size) {
  const Matrix points = survey.prior->snapped(nodes.points);
  const Vector depths =
      entrywise(peak.heights(survey, nodes.points, Outlook::open),
                [&](double height) { return std::max(peak.top() - height, 0.0); });
  const Vector sds = peak.surface().sd_at(points);
  const Vector hopes = tabulate(sds.size(), [&](Index i) {
    const double heeded = std::min(sds[i], evidence::frontier_sd);
    return std::min(2 * heeded - depths[i], 0.0) - 2 * (sds[i] - heeded);
  });
  const Thinned drawn(nodes.log_weights - depths, blended_shares(nodes.log_weights, hopes), size);
  return {select_rows(points, drawn.rows), select_rows(depths, drawn.rows), drawn.log_weights};
}

/// Where the peak may reach farther than it is thought to, if anywhere.
inline std::optional<Index> frontier_of(const RefiningPool& pool, const Vector& variances,
                                        const Vector& free, double rise) {
  const Vector hopes = tabulate(variances.size(), [&](Index i) {
    const double sd = std::sqrt(variances[i]);
    return sd > 0.5 && free[i] > 0.5 ? rise * std::min(sd, evidence::frontier_sd) - pool.depths[i]
                                     : -infinity;
  });
  const Index row = place_of_greatest(hopes);
  return hopes[row] > -static_cast<double>(pool.points.cols() + 2) ? std::optional(row)
                                                                   : std::nullopt;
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
  const Vector advantages = peak.advantage(pending);
  const Matrix waiting = select_rows(
      pending, rows_where(advantages.size(), [&](Index i) { return advantages[i] >= 0; }));

  // The edge of the support takes three points in four while its error matters.
  const WeightedPoints posterior{frame.to_local(pool.points), shares_of(pool.log_weights)};
  const bool on_edge =
      !is_finite(survey.heights.minCoeff()) && peak.edge().error(posterior) > peak.roughness() / 4;
  Matrix chosen = frame.from_local(peak.edge().next_points(
      posterior, frame.to_local(waiting), on_edge ? (3 * count + taken % 4) / 4 : 0));

  const LocalProcess& process = peak.surface().process();
  Candidates candidates{peak.surface().covariance(pool.points, waiting)};
  const Vector unknown = candidates.variances();
  // These lean to the tails too, but no one point that is wholly unknown may decide the choice.
  const Vector leanings = tabulate(unknown.size(), [&](Index i) {
    return pool.depths[i] / 5 + std::min(std::sqrt(unknown[i]), 2.0);
  });
  const Vector weights = quotients_of(shares_of(pool.log_weights + leanings), shifted(unknown, 1));
  const Vector doubts = peak.noise_scales(pool.depths);
  const Vector scales = peak.surface().scales_at(pool.points);
  const Vector noise = tabulate(unknown.size(), [&](Index i) {
    return process.noise_variance(doubts[i]) * square(scales[i]) + 1e-6 * unknown[i] +
           square(epsilon);
  });
  const double rise = peak.surface().is_tilted() ? evidence::neck_rise : evidence::hidden_rise;
  Vector free = peak.edge().chance_inside(posterior.points);
  while (chosen.rows() < count) {
    const Vector gains =
        quotients_of(candidates.squared_covariances(weights), candidates.variances() + noise);
    Index best = place_of_greatest(products_of(shifted(gains, square(square(epsilon))), free));
    if ((taken + chosen.rows()) % evidence::frontier_period == 0) {
      best = frontier_of(pool, candidates.variances(), free, rise).value_or(best);
    }
    chosen = stack_rows(chosen, pool.points.middleRows(best, 1));
    free[best] = 0;
    candidates.take(best, noise[best]);
  }
  return chosen;
}

}  // namespace bquad::detail
