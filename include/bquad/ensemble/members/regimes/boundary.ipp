#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/members/regimes/boundary.hpp>
#include <bquad/kernels/radial.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE std::shared_ptr<const ExactProcess> Boundary::latent(const Matrix& x) const {
  return shared_new<const ExactProcess>(
      Hyperparameters{kernel},
      Observations{select_rows(x, rows), site_means, site_variances, true});
}

BQUAD_INLINE Prediction Boundary::cavities(const ExactProcess& process, const Matrix& x) const {
  Prediction all =
      std::ssize(rows) < x.rows() ? process.predict(x) : Prediction{site_means, site_means};
  const Prediction held_out = process.leave_one_out();
  for (Index site = 0; site < std::ssize(rows); ++site) {
    all.mean[rows[site]] = held_out.mean[site];
    all.sd[rows[site]] = std::sqrt(std::max(square(held_out.sd[site]) - site_variances[site], 0.0));
  }
  return all;
}

BQUAD_INLINE Vector Boundary::chances(const Prediction& prediction) const {
  return tabulate(prediction.mean.size(), [&](Index i) {
    return normal_cdf(prediction.mean[i] / std::hypot(prediction.sd[i], noise));
  });
}

struct ScoredBoundary {
  Boundary boundary;
  /// Minus the logarithm of the chance that it gives to the held-out labels.
  double loss = infinity;
};

/// The kernel varies by about `variation` over the rows. All the sites move at once, half way.
inline ScoredBoundary propagate_expectations(const AnyKernel& kernel, double variation,
                                             double noise, const Observations& labels) {
  constexpr double greatest_score = 8;      // beyond which the normal cdf has no digits to spare
  constexpr double least_curvature = 1e-4;  // so that a site's variance does not swamp its cavity's
  const Index count = labels.size();
  ScoredBoundary found{{kernel, noise * variation, every_row(count), variation * labels.y,
                        Vector::Constant(count, square(variation))}};
  Boundary& boundary = found.boundary;
  std::vector<Index> telling;
  for (Index sweep = 0; sweep < tuning::boundary_sweeps; ++sweep) {
    const Prediction cavity = boundary.cavities(*boundary.latent(labels.x), labels.x);
    found.loss = 0;
    telling.clear();
    for (Index i = 0; i < count; ++i) {
      const double sd = std::hypot(cavity.sd[i], boundary.noise);
      const double score =
          std::clamp(labels.y[i] * cavity.mean[i] / sd, -greatest_score, greatest_score);
      const double ratio = normal_density(score) / normal_cdf(score);
      const double curvature = std::max(ratio * (score + ratio), least_curvature);
      const double variance = square(sd) / curvature - square(cavity.sd[i]);
      const double mean = cavity.mean[i] + labels.y[i] * sd * ratio / curvature;
      const double before = boundary.site_variances[i];
      boundary.site_means[i] =
          std::lerp(boundary.site_means[i], mean, before / (before + variance));
      boundary.site_variances[i] = 2 / (1 / before + 1 / variance);
      found.loss -= std::log(normal_cdf(score));
      if (curvature > tuning::least_site_curvature) {
        telling.push_back(i);
      }
    }
  }
  found.loss = telling.size() > 2 && is_finite(found.loss) ? found.loss : infinity;
  boundary.site_means = select_rows(boundary.site_means, telling);
  boundary.site_variances = select_rows(boundary.site_variances, telling);
  boundary.rows = std::move(telling);
  return found;
}

BQUAD_INLINE std::optional<Boundary> find_boundary(const std::shared_ptr<const View>& labels,
                                                   const FitOptions& options) {
  // A regression on the labels shows which inputs matter. Its lengthscales are far too short, since
  // it must follow the step.
  const Index dimension = labels->spreads.size();
  Selection selection(options, labels->data.size());
  selection.start_family(labels, {{Matern32(), dimension}});
  if (selection.candidates().empty()) {
    return std::nullopt;
  }
  const Vector fitted = lengthscales_of(selection.candidates().front().found.kernel);
  const auto relevance = [&](Index axis) { return labels->spreads[axis] / fitted[axis]; };
  const double total =
      std::sqrt(sum_of(dimension, [&](Index axis) { return square(relevance(axis)); }));
  const Vector lengths = tabulate(dimension, [&](Index axis) {
    return labels->spreads[axis] /
           std::max(relevance(axis) / total, tuning::least_boundary_relevance);
  });

  const Observations few = labels->data.at_most(tuning::boundary_rows, options.seed);
  const auto trial = [&](double length, double noise, const Observations& rows) {
    report(options.progress, "fitting", 0.0);
    return propagate_expectations(labels->adapted({Matern52(Vector(length * lengths)), dimension}),
                                  1 / length, noise, rows);
  };
  ScoredBoundary best;
  double length = 0;
  double noise = 0;
  const auto improves = [&](double other_length, double other_noise) {
    ScoredBoundary other = trial(other_length, other_noise, few);
    if (!(other.loss < best.loss)) {
      return false;
    }
    best = std::move(other);
    length = other_length;
    noise = other_noise;
    return true;
  };
  // From a smooth boundary to a rough one, first with no part for chance.
  for (const double each_noise : tuning::boundary_noises) {
    bool has_improved = false;
    for (const double each_length : tuning::boundary_lengths) {
      if (!improves(each_length, each_noise)) {
        break;
      }
      has_improved = true;
    }
    if (!has_improved) {
      break;
    }
  }
  if (length > 0 && few.size() < labels->data.size()) {
    best = trial(length, noise, labels->data);
  }
  return is_finite(best.loss) ? std::optional(best.boundary) : std::nullopt;
}

}  // namespace bquad::detail
