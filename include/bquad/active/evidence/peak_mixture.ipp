#pragma once

// The mixture of Gaussians that follows a peak's mass.

#include <algorithm>
#include <bquad/active/evidence/peak.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/empirical.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE Vector blended_shares(const Vector& log_weights, const Vector& heights) {
  Vector shares = Vector::Zero(heights.size());
  for (const double power : evidence::blended_powers) {
    shares += shares_of(plus_multiple(log_weights, power, heights));
  }
  return shares / static_cast<double>(evidence::blended_powers.size());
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

}  // namespace bquad::detail
