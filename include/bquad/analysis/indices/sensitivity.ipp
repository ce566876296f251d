#pragma once

#include <algorithm>
#include <array>
#include <bquad/analysis/indices/sensitivity.hpp>
#include <bquad/analysis/output/statistic.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/measures/points/point_sets.hpp>

namespace bquad::detail {

BQUAD_INLINE void require_independent_inputs(std::string_view question, const AnyMeasure& measure) {
  require_probability_measure(question, measure);
  require<Unsupported>(
      measure.factors() || measure.dimension == 1, question,
      " needs independent inputs, since an input's own part has no meaning if others move with it, "
      "but the measure is not a product of marginals; shapley() shares the variance among "
      "dependent inputs");
}

/// Two independent sets of points. An input's indices compare the function at the first with its
/// values when that input alone is taken from the second.
struct PickFreeze {
  PickFreeze(const Ensemble& ensemble, Index count, Index replicate) {
    const Matrix both =
        many_even_points(ensemble.measure(), count, ensemble.settings().fit.seed, replicate, 2)
            .points;
    first = both.leftCols(ensemble.dimension());
    second = both.rightCols(ensemble.dimension());
  }

  [[nodiscard]] Matrix crossed(Index input) const {
    Matrix points = first;
    points.col(input) = second.col(input);
    return points;
  }

  Matrix first;
  Matrix second;
};

/// An input's first-order and total index (Saltelli and others, 2010, table 2, b and f), from the
/// values at the first, the second and the crossed points, in three columns.
inline Eigen::Vector2d index_pair(const ConstBlock& values) {
  const Matrix centred = values.leftCols(2).array() - values.leftCols(2).mean();
  const double variance = centred.squaredNorm() / 2;
  const Vector changes = values.col(2) - values.col(0);
  if (variance <= square(epsilon) * values.squaredNorm()) {
    return {0, 0};
  }
  return {centred.col(1).dot(changes) / variance, changes.squaredNorm() / (2 * variance)};
}

/// For each input, its first-order index and then its total one.
using IndexStatistics = std::vector<std::array<Statistic, 2>>;

inline void find_mean_indices(const Ensemble& ensemble, const FunctionDraws& draws,
                              IndexStatistics& found) {
  const Index dimension = ensemble.dimension();
  if (const Matrix exact = draws.mean_variance_shares(); exact.size() > 0) {
    for (Index input = 0; input < dimension; ++input) {
      found[input][0].of_mean = exact(input, 0);
      found[input][1].of_mean = exact(input, 1);
    }
    return;
  }
  const Index count = draws.affordable_points((dimension + 2) / 2);
  const Index part_size = count / tuning::mean_parts;
  const PickFreeze sets(ensemble, count, 0);
  Matrix values(count, 3);
  values.col(0) = mean_in_parallel(draws, sets.first);
  values.col(1) = mean_in_parallel(draws, sets.second);
  for (Index input = 0; input < dimension; ++input) {
    values.col(2) = mean_in_parallel(draws, sets.crossed(input));
    Matrix parts(tuning::mean_parts, 2);
    for (Index part = 0; part < parts.rows(); ++part) {
      parts.row(part) = index_pair(values.middleRows(part * part_size, part_size)).transpose();
    }
    const Eigen::Vector2d whole = index_pair(values);
    for (const Index order : {0, 1}) {
      found[input][order].of_mean = whole[order];
      found[input][order].of_parts = parts.col(order);
    }
  }
}

// An interval is for one index, so each input can have draws of its own, on few points.
inline void find_drawn_indices(const Ensemble& ensemble, const FunctionDraws& draws,
                               IndexStatistics& found) {
  constexpr Index count = tuning::draw_base_points;
  const auto pair_of = [](const Vector& stacked) {
    return index_pair(Matrix::Map(stacked.data(), count, 3));
  };
  parallel_for(draws.batches(), parallel_work, [&](Index batch) {
    const PickFreeze sets(ensemble, count, 1 + batch);
    for (Index input = 0; input < ensemble.dimension(); ++input) {
      const Matrix points = stack_rows(stack_rows(sets.first, sets.second), sets.crossed(input));
      const Eigen::Vector2d of_mean = pair_of(draws.mean_at(points));
      const Matrix drawn = draws.draw(batch, points, 1 + input);
      for (Index draw = 0; draw < drawn.cols(); ++draw) {
        const Eigen::Vector2d difference = pair_of(drawn.col(draw)) - of_mean;
        found[input][0].differences(draw, batch) = difference[0];
        found[input][1].differences(draw, batch) = difference[1];
      }
    }
  });
}

BQUAD_INLINE Sensitivity sobol_indices(const Ensemble& ensemble, const Quantity& unexplained) {
  const FunctionDraws draws(ensemble);
  const Statistic blank{.differences = Matrix::Zero(2 * tuning::draw_pairs, draws.batches())};
  IndexStatistics found(ensemble.dimension(), {blank, blank});
  if (ensemble.dimension() == 1) {
    const Vector& y = ensemble.table().y;
    found[0][0].of_mean = found[0][1].of_mean = y.minCoeff() < y.maxCoeff() ? 1 : 0;
  } else {
    find_mean_indices(ensemble, draws, found);
    find_drawn_indices(ensemble, draws, found);
  }
  Sensitivity indices{.unexplained = unexplained};
  for (const auto& [first, total] : found) {
    indices.total.push_back(make_share(total, unexplained, draws, ensemble));
    indices.first.push_back(make_share(first, unexplained, draws, ensemble));
    indices.first.back().value = std::min(indices.first.back().value, indices.total.back().value);
  }
  return indices;
}

BQUAD_INLINE std::vector<Quantity> main_effect(const Ensemble& ensemble, Index input,
                                               const Vector& values) {
  require_independent_inputs("main_effect", ensemble.measure());
  require(input >= 0 && input < ensemble.dimension(), "input is ", input,
          ", but must be from 0 to ", ensemble.dimension() - 1);
  Matrix rows = ensemble.table().data.x.row(0).replicate(values.size(), 1);
  rows.col(input) = values;
  require_known_categories(rows, ensemble.measure(), ensemble.settings().input_names);
  const FunctionDraws draws(ensemble);
  const auto points_of = [&](Index count, Index replicate) {
    return many_even_points(ensemble.measure(), count, ensemble.settings().fit.seed, replicate)
        .points;
  };
  // A curve for the eye needs far fewer points than a tail does.
  const Matrix many = points_of(tuning::draw_base_points * square(tuning::mean_parts) / 2, 0);
  std::vector<Matrix> few;
  for (Index batch = 0; batch < draws.batches(); ++batch) {
    few.push_back(points_of(tuning::draw_base_points, 1 + batch));
  }
  std::vector<Quantity> effects(values.size());
  parallel_for(values.size(), parallel_work, [&](Index place) {
    const auto held = [&](Matrix points) {
      points.col(input).setConstant(values[place]);
      return points;
    };
    const Vector means = draws.mean_at(held(many));
    Statistic found{means.mean(),
                    Matrix::Map(means.data(), means.size() / tuning::mean_parts, tuning::mean_parts)
                        .colwise()
                        .mean()
                        .transpose(),
                    Matrix(2 * tuning::draw_pairs, draws.batches())};
    for (Index batch = 0; batch < draws.batches(); ++batch) {
      const Matrix points = held(few[batch]);
      // One stream for every value, so that the band's edges are smooth.
      found.differences.col(batch) =
          draws.draw(batch, points, 0).colwise().mean().transpose().array() -
          draws.mean_at(points).mean();
    }
    const Observations& data = ensemble.table().data;
    effects[place] = make_quantity(found, {data.offset, data.scale}, draws, ensemble);
  });
  return effects;
}

}  // namespace bquad::detail
