#pragma once

#include <algorithm>
#include <bquad/measures/copula.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/measures/samples.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/numerics/rules/sobol.hpp>
#include <cmath>

namespace bquad::detail {

inline double interpolated_at_score(const Marginal& marginal, double score) {
  const LocalLaw& law = local_law(marginal);
  if (law.has_closed_forms() || law.has_atoms()) {
    return at_score(marginal, score);
  }
  const Vector& nodes = law.score_table();
  const double position = std::clamp((score / farthest_score + 1) / 2, 0.0, 1 - epsilon) *
                          static_cast<double>(nodes.size() - 1);
  const auto cell = static_cast<Index>(position);
  return require_finite(
      "a marginal's quantile",
      law.location + std::lerp(nodes[cell], nodes[cell + 1], position - static_cast<double>(cell)));
}

BQUAD_INLINE Matrix at_many_scores(const std::vector<Marginal>& marginals, Matrix scores) {
  for (Index axis = 0; axis < scores.cols(); ++axis) {
    for (double& score : scores.col(axis)) {
      score = interpolated_at_score(marginals[axis], score);
    }
  }
  return scores;
}

/// Overwrites probabilities with their quantiles.
inline void interpolate_quantiles(const Marginal& marginal, Block levels) {
  const bool is_cheap = local_law(marginal).has_closed_forms() || local_law(marginal).has_atoms();
  for (Index column = 0; column < levels.cols(); ++column) {
    for (Index row = 0; row < levels.rows(); ++row) {
      double& level = levels(row, column);
      level = is_cheap ? marginal.quantile(level)
                       : interpolated_at_score(marginal, normal_quantile(level));
    }
  }
}

BQUAD_INLINE WeightedPoints many_even_points(const AnyMeasure& measure, Index count,
                                             std::uint64_t seed, Index replicate, Index copies) {
  if (measure.copula) {
    WeightedPoints set = many_even_points(
        erase_measure(Gaussian(Vector::Zero(measure.dimension), 1)), count, seed, replicate);
    set.points = at_many_scores(
        measure.copula->marginals,
        CholeskyFactor(measure.copula->correlation).colour(set.points.transpose()).transpose());
    return set;
  }
  if (!measure.factors()) {
    return even_points(measure, count, seed, replicate);
  }
  const Index dimension = measure.dimension;
  // Neighbouring Sobol coordinates are the most even together, so an input's copies take those.
  Matrix levels =
      copies * dimension <= max_sobol_dimension
          ? sobol_points(count, copies * dimension, seed, replicate)
          : random_for(seed, Stream::monte_carlo, replicate).uniforms(count, copies * dimension);
  Matrix points(count, copies * dimension);
  parallel_for(dimension, 10 * static_cast<double>(points.size()), [&](Index axis) {
    interpolate_quantiles(measure.marginals[axis], levels.middleCols(copies * axis, copies));
    for (Index copy = 0; copy < copies; ++copy) {
      points.col(copy * dimension + axis) = levels.col(copies * axis + copy);
    }
  });
  return equally_weighted(std::move(points));
}

BQUAD_INLINE std::vector<WeightedPoints> replicate_sets(const AnyMeasure& measure, Index count,
                                                        std::uint64_t seed) {
  constexpr Index replicates = 8;
  if (measure.samples) {
    return {{measure.samples->points(), measure.samples->weights()}};
  }
  std::vector<WeightedPoints> sets;
  for (Index replicate = 0; replicate < replicates; ++replicate) {
    sets.push_back(even_points(measure, count, seed, replicate));
  }
  return sets;
}

}  // namespace bquad::detail
