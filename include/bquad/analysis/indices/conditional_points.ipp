#pragma once

#include <algorithm>
#include <bquad/analysis/indices/conditional_points.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/measures/copula.hpp>
#include <bquad/measures/gaussian.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/measures/samples.hpp>
#include <bquad/numerics/algebra/cholesky.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <utility>

namespace bquad::detail {

/// One of two sets of a sample's rows, which share no row. They alternate in blocks, so that a
/// chain's neighbours in time are seldom taken for independent.
inline AnyMeasure half_of(const Samples& samples, Index side, Index replicate) {
  constexpr Index blocks = 32;
  std::vector<Index> rows = every_row(samples.weights().size());
  std::erase_if(rows, [&](Index row) { return samples.weights()[row] == 0; });
  const Index count = std::ssize(rows) / (samples.is_chain() ? tuning::mean_parts : 1);
  const Index first = samples.is_chain() ? replicate % tuning::mean_parts * count : 0;
  const Index block =
      ceil_div(count, samples.is_chain() ? blocks / tuning::mean_parts : 2 * blocks);
  std::vector<Index> half;
  for (Index place = 0; place < count; ++place) {
    if (count == 1 || (place / block + replicate) % 2 == side) {
      half.push_back(rows[first + place]);
    }
  }
  return erase_measure(
      Samples(select_rows(samples.points(), half), select_rows(samples.weights(), half)));
}

BQUAD_INLINE ConditionalPoints::ConditionalPoints(const AnyMeasure& measure, Index count,
                                                  std::uint64_t seed, Index replicate)
    : measure_(measure) {
  const Index dimension = measure.dimension;
  if (!is_exact(measure)) {
    const AnyMeasure own = measure.samples ? half_of(*measure.samples, 0, replicate) : measure;
    const AnyMeasure other = measure.samples ? half_of(*measure.samples, 1, replicate) : measure;
    points_ = typical_points(own, count, seed + static_cast<std::uint64_t>(replicate));
    // Even points keep apart, so the nearest would not be independent.
    const Matrix even = typical_points(other, other.sample ? 1 : 16 * tuning::neighbour_pool,
                                       ~seed - static_cast<std::uint64_t>(replicate));
    others_ = random_points(other.sample ? other : erase_measure(Samples(even)),
                            tuning::neighbour_pool, seed, replicate)
                  .points;
    return;
  }
  const Matrix both =
      many_even_points(
          measure.copula ? erase_measure(Gaussian(Vector::Zero(dimension), 1)) : measure, count,
          seed, replicate, 2)
          .points;
  points_ = both.leftCols(dimension);
  others_ = both.rightCols(dimension);
  if (measure.copula) {
    const CholeskyFactor factor(measure.copula->correlation);
    scores_ = factor.colour(points_.transpose()).transpose();
    others_ = factor.colour(others_.transpose()).transpose();
    points_ = at_many_scores(measure_.copula->marginals, scores_);
  }
}

// A discrete input says less than its score does.
BQUAD_INLINE bool ConditionalPoints::is_exact(const AnyMeasure& measure) {
  for (Index axis = 0; measure.copula && axis < measure.dimension; ++axis) {
    if (local_law(*measure.marginal(axis)).has_atoms() &&
        is_correlated(measure.copula->correlation, axis)) {
      return false;
    }
  }
  return measure.factors() || measure.copula;
}

BQUAD_INLINE Matrix ConditionalPoints::redrawn(const std::vector<Index>& held, Index first,
                                               Index size, Index thinning) const {
  Matrix drawn = is_exact(measure_) ? others_.middleRows(first, size)
                                    : neighbours(held, first, size, thinning);
  if (scores_.size() > 0) {
    // Matheron's rule moves an independent draw by its regression on the misfit.
    if (!held.empty()) {
      const Matrix with_held = select_rows(measure_.copula->correlation, held);
      drawn +=
          times(select_columns(plus_multiple(scores_.middleRows(first, size), -1, drawn), held),
                CholeskyFactor(select_columns(with_held, held)).solve(with_held));
    }
    drawn = at_many_scores(measure_.copula->marginals, std::move(drawn));
  }
  set_columns(drawn, held, select_columns(points_.middleRows(first, size), held));
  return drawn;
}

BQUAD_INLINE Matrix ConditionalPoints::neighbours(const std::vector<Index>& held, Index first,
                                                  Index size, Index thinning) const {
  const Vector units = reciprocals_of(axis_spreads(others_, points_));
  const auto scaled = [&](const Points& points) -> Matrix {
    return select_columns(scaled_columns(centred(points, copy_of_row(others_, 0)), units), held);
  };
  const Index pool = others_.rows() / thinning;
  std::vector<Matrix> pools;
  for (Index start = 0; start < others_.rows(); start += pool) {
    pools.push_back(scaled(others_.middleRows(start, pool)));
  }
  const Matrix places = scaled(points_.middleRows(first, size));
  std::vector<Index> rows;
  for (Index row = 0; row < size; ++row) {
    const Vector distances =
        held.empty() ? Vector::Zero(pool)
                     : squared_distances(pools[row % thinning], copy_of_row(places, row));
    // Each row starts elsewhere, so that ties do not all go to one point.
    const double least = distances.minCoeff();
    Index nearest = (first + row) / thinning % pool;
    while (distances[nearest] > least) {
      nearest = nearest + 1 < pool ? nearest + 1 : 0;
    }
    rows.push_back(row % thinning * pool + nearest);
  }
  return select_rows(others_, rows);
}

}  // namespace bquad::detail
