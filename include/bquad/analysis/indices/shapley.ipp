#pragma once

// The inputs are learned one at a time, in a random order. An input's effect is the share of the
// variance that learning it removes, on average. The variance that is left, once some inputs are
// held, is half the mean squared change when the others are drawn again.

#include <algorithm>
#include <bquad/analysis/indices/conditional_points.hpp>
#include <bquad/analysis/indices/sensitivity.hpp>
#include <bquad/analysis/indices/shapley.hpp>
#include <bquad/analysis/output/statistic.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <cmath>
#include <map>
#include <utility>

namespace bquad::detail {

/// For each set of held inputs, the weight of its remaining variance in each input's effect.
using ShapleyPlan = std::map<std::vector<Index>, Vector>;

inline std::vector<Index> leading_inputs(const std::vector<Index>& order, Index count) {
  std::vector<Index> held(order.begin(), order.begin() + count);
  std::sort(held.begin(), held.end());
  return held;
}

/// Every order of a few inputs. Of many, a random order and its reverse, which share the
/// interaction of any two inputs exactly.
inline ShapleyPlan shapley_plan(Index dimension, std::uint64_t seed) {
  std::vector<std::vector<Index>> orders;
  if (dimension <= tuning::most_enumerated_inputs) {
    std::vector<Index> order = every_row(dimension);
    do {
      orders.push_back(order);
    } while (std::next_permutation(order.begin(), order.end()));
  } else {
    const std::vector<Index> order = random_subset(dimension, dimension, seed);
    orders = {order, {order.rbegin(), order.rend()}};
  }
  ShapleyPlan plan;
  const double weight = 1 / static_cast<double>(orders.size());
  for (const std::vector<Index>& order : orders) {
    for (Index count = 0; count < dimension; ++count) {
      Vector& weights =
          plan.try_emplace(leading_inputs(order, count), Vector::Zero(dimension)).first->second;
      weights[order[count]] += weight;
      if (count > 0) {
        weights[order[count - 1]] -= weight;
      }
    }
  }
  return plan;
}

/// As variances, of the mean function.
inline Vector mean_effects(const FittedFunction& function, const ConditionalPoints& sets,
                           std::uint64_t seed, Index thinning) {
  const Index count = sets.points().rows();
  const Index dimension = sets.points().cols();
  const Index block =
      dimension <= tuning::most_enumerated_inputs ? count : tuning::points_per_order;
  const Vector values = mean_in_parallel(function, sets.points());
  Vector effects = Vector::Zero(dimension);
  for (Index first = 0; first < count; first += block) {
    for (const auto& [held, weights] : shapley_plan(dimension, seed * count + first)) {
      effects += weights * (mean_in_parallel(function, sets.redrawn(held, first, block, thinning)) -
                            values.segment(first, block))
                               .squaredNorm();
    }
  }
  return effects / static_cast<double>(2 * count);
}

inline Vector as_shares(const Vector& effects) {
  return effects.sum() > square(epsilon) ? Vector(effects / effects.sum())
                                         : Vector::Zero(effects.size());
}

inline void find_mean_effects(const FittedFunction& function, std::vector<Statistic>& found) {
  const Index dimension = function.dimension();
  if (const Matrix exact = function.mean_variance_shares(); exact.size() > 0) {
    for (Index input = 0; input < dimension; ++input) {
      found[input].of_mean = exact(input, 2);
    }
    return;
  }
  const std::uint64_t seed = function.settings().fit.seed;
  const bool borrows = !ConditionalPoints::is_exact(function.measure());
  const Index sets_held = std::ssize(shapley_plan(dimension, seed));
  const Index count = std::min(function.affordable_points(borrows ? 4 * sets_held : sets_held),
                               tuning::most_shapley_points);
  Matrix effects(dimension, tuning::mean_parts);
  Matrix coarser = Matrix::Zero(dimension, tuning::mean_parts);
  parallel_for(tuning::mean_parts, function.measure().is_safe_in_threads() ? parallel_work : 0,
               [&](Index part) {
                 const ConditionalPoints sets(function.measure(), count, seed, part);
                 effects.col(part) =
                     mean_effects(function, sets, seed * tuning::mean_parts + part, 1);
                 if (borrows) {
                   coarser.col(part) = mean_effects(
                       function, sets, seed * tuning::mean_parts + part, tuning::pool_thinning);
                 }
               });
  const Vector whole = as_shares(row_means(effects));
  const Vector bias = whole - as_shares(row_means(coarser));
  for (Index part = 0; part < effects.cols(); ++part) {
    effects.col(part) = as_shares(effects.col(part));
  }
  for (Index input = 0; input < dimension; ++input) {
    found[input].of_mean = whole[input];
    found[input].of_parts = copy_of_row(effects, input);
    found[input].unshown_sd = borrows ? std::abs(bias[input]) : 0;
  }
}

/// The points, and those redrawn before and after the input is learned, in small groups that each
/// have an order of their own.
inline Matrix learning_points(const ConditionalPoints& sets, Index input, std::uint64_t seed) {
  constexpr Index group = 4;
  const Index count = sets.points().rows();
  const Index dimension = sets.points().cols();
  Matrix points = stack_rows(stack_rows(sets.points(), sets.points()),
                             stack_rows(sets.points(), sets.redrawn({}, 0, count)));
  for (Index first = 0; first < count; first += group) {
    const std::vector<Index> order = random_subset(dimension, dimension, seed * count + first);
    const Index place = std::find(order.begin(), order.end(), input) - order.begin();
    for (const Index after : {0, 1}) {
      points.middleRows((1 + after) * count + first, group) =
          sets.redrawn(leading_inputs(order, place + after), first, group);
    }
  }
  return points;
}

inline void find_drawn_effects(const FittedFunction& function, std::vector<Statistic>& found) {
  constexpr Index count = tuning::draw_base_points;
  const auto effect_of = [](const Vector& stacked) {
    const auto left = [&](Index part) {
      return sum_of(count,
                    [&](Index row) { return square(stacked[part * count + row] - stacked[row]); });
    };
    return left(3) > square(epsilon) ? (left(1) - left(2)) / left(3) : 0;
  };
  const std::uint64_t seed = function.settings().fit.seed;
  parallel_for(function.batches(), function.measure().is_safe_in_threads() ? parallel_work : 0,
               [&](Index batch) {
                 const ConditionalPoints sets(function.measure(), count, seed,
                                              tuning::mean_parts + batch);
                 for (Index input = 0; input < function.dimension(); ++input) {
                   const Matrix points =
                       learning_points(sets, input, seed + static_cast<std::uint64_t>(batch));
                   const double of_mean = effect_of(function.mean_at(points));
                   const Matrix drawn = function.draw(batch, points, 1 + input);
                   for (Index draw = 0; draw < drawn.cols(); ++draw) {
                     found[input].differences(draw, batch) = effect_of(drawn.col(draw)) - of_mean;
                   }
                 }
               });
}

BQUAD_INLINE std::vector<Statistic> shapley_statistics(const FittedFunction& function) {
  if (function.dimension() == 1) {
    return {group_statistics(function, lone_inputs(1))[0][1]};
  }
  std::vector<Statistic> found(function.dimension(),
                               {.differences = Matrix(2 * tuning::draw_pairs, function.batches())});
  find_mean_effects(function, found);
  find_drawn_effects(function, found);
  for (const auto& held : function.scenario().held()) {
    found[held.first] = {.differences = Matrix::Zero(2 * tuning::draw_pairs, function.batches())};
  }
  return found;
}

}  // namespace bquad::detail
