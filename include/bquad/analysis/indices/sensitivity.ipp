#pragma once

#include <algorithm>
#include <array>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/indices/sensitivity.hpp>
#include <bquad/analysis/output/statistic.hpp>
#include <bquad/core/columns.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>

namespace bquad::detail {

BQUAD_INLINE void require_independent_inputs(std::string_view question, const AnyMeasure& measure) {
  require_probability_measure(question, measure);
  require<Unsupported>(
      measure.factors() || measure.dimension == 1, question,
      " needs independent inputs, since an input's own part has no meaning if others move with it, "
      "but the measure is not a product of marginals; shapley() shares the variance among "
      "dependent inputs");
}

BQUAD_INLINE InputGroups lone_inputs(Index dimension) {
  InputGroups groups;
  for (Index input = 0; input < dimension; ++input) {
    groups.push_back({input});
  }
  return groups;
}

/// Two independent sets of points. A group's indices compare the function at the first with its
/// values when those inputs alone are taken from the second.
struct PickFreeze {
  PickFreeze(const FittedFunction& function, Index count, Index replicate) {
    const auto both = function.scenario().points(count, replicate, 2);
    first = both->points.leftCols(function.dimension());
    second = both->points.rightCols(function.dimension());
  }

  [[nodiscard]] Matrix crossed(const std::vector<Index>& group) const {
    Matrix points = first;
    for (const Index input : group) {
      points.col(input) = second.col(input);
    }
    return points;
  }

  Matrix first;
  Matrix second;
};

/// A group's first-order and total index (Saltelli and others, 2010, table 2, b and f), from so
/// many values at the first, the second and the crossed points.
inline std::array<double, 2> index_pair(const double* first, const double* second,
                                        const double* crossed, Index count) {
  const double mean =
      sum_of(count, [&](Index i) { return first[i] + second[i]; }) / static_cast<double>(2 * count);
  double variance = 0;
  double shared = 0;
  double changes = 0;
  for (Index i = 0; i < count; ++i) {
    variance += (square(first[i] - mean) + square(second[i] - mean)) / 2;
    shared += (second[i] - mean) * (crossed[i] - first[i]);
    changes += square(crossed[i] - first[i]) / 2;
  }
  if (variance <= square(tuning::constant_rounding * mean) * static_cast<double>(count)) {
    return {0, 0};
  }
  return {shared / variance, changes / variance};
}

inline void find_mean_indices(const FittedFunction& function, const InputGroups& groups,
                              const std::vector<Index>& varying, IndexStatistics& found) {
  if (const Matrix exact = function.mean_variance_shares();
      exact.size() > 0 && std::all_of(groups.begin(), groups.end(),
                                      [](const auto& group) { return group.size() == 1; })) {
    for (const Index group : varying) {
      found[group][0].of_mean = exact(groups[group][0], 0);
      found[group][1].of_mean = exact(groups[group][0], 1);
    }
    return;
  }
  const Index count = function.affordable_points((function.dimension() + 2) /
                                                 (function.shared_points() > 0 ? 1 : 2));
  const Index size = count / tuning::mean_parts;
  const PickFreeze sets(function, count, 0);
  const Vector first = mean_in_parallel(function, sets.first);
  const Vector second = mean_in_parallel(function, sets.second);
  for (const Index group : varying) {
    const Vector crossed = mean_in_parallel(function, sets.crossed(groups[group]));
    const auto whole = index_pair(first.data(), second.data(), crossed.data(), count);
    for (const Index order : {0, 1}) {
      found[group][order].of_mean = whole[order];
      found[group][order].of_parts = tabulate(tuning::mean_parts, [&](Index part) {
        return index_pair(&first[part * size], &second[part * size], &crossed[part * size],
                          size)[order];
      });
    }
  }
}

// An interval is for one index, so a few groups at a time can have draws of their own, on few
// points.
inline void find_drawn_indices(const FittedFunction& function, const InputGroups& groups,
                               const std::vector<Index>& varying, IndexStatistics& found) {
  constexpr Index count = tuning::draw_base_points;
  constexpr Index together = tuning::draw_points / count - 2;
  parallel_for(function.batches(), parallel_work, [&](Index batch) {
    const PickFreeze sets(function, count, 1 + batch);
    for (Index start = 0; start < std::ssize(varying); start += together) {
      const Index size = std::min<Index>(together, std::ssize(varying) - start);
      Matrix points = stack_rows(sets.first, sets.second);
      for (Index place = 0; place < size; ++place) {
        points = stack_rows(points, sets.crossed(groups[varying[start + place]]));
      }
      const Vector means = function.mean_at(points);
      const Matrix drawn = function.draw(batch, points, 1 + start);
      for (Index place = 0; place < size; ++place) {
        const auto pair_of = [=](const double* values) {
          return index_pair(values, values + count, values + (2 + place) * count, count);
        };
        const auto of_mean = pair_of(means.data());
        for (Index draw = 0; draw < drawn.cols(); ++draw) {
          const auto own = pair_of(column_of(drawn, draw));
          for (const Index order : {0, 1}) {
            found[varying[start + place]][order].differences(draw, batch) =
                own[order] - of_mean[order];
          }
        }
      }
    }
  });
}

BQUAD_INLINE IndexStatistics group_statistics(const FittedFunction& function,
                                              const InputGroups& groups) {
  const HeldInputs& held = function.scenario().held();
  const Statistic blank{.differences = Matrix::Zero(2 * tuning::draw_pairs, function.batches())};
  IndexStatistics found(groups.size(), {blank, blank});
  std::vector<Index> varying;  // the groups with some of the inputs that are not held, but not all
  for (Index group = 0; group < std::ssize(groups); ++group) {
    const std::vector<Index>& inputs = groups[group];
    require(!inputs.empty(), "groups[", group, "] is empty, but must name an input");
    Index free = 0;
    for (const Index input : inputs) {
      require_input(text("an input of groups[", group, "]"), input, function.dimension());
      require(std::count(inputs.begin(), inputs.end(), input) == 1, "groups[", group,
              "] names input ", input, " twice");
      free += held.contains(input) ? 0 : 1;
    }
    if (free > 0 && free == function.dimension() - std::ssize(held)) {
      found[group][0].of_mean = found[group][1].of_mean =
          function.y().minCoeff() < function.y().maxCoeff() ? 1 : 0;
    } else if (free > 0) {
      varying.push_back(group);
    }
  }
  if (!varying.empty()) {
    find_mean_indices(function, groups, varying, found);
    find_drawn_indices(function, groups, varying, found);
  }
  return found;
}

BQUAD_INLINE Sensitivity sobol_indices(const FittedFunction& function, const IndexStatistics& found,
                                       const Quantity& unexplained) {
  Sensitivity indices{.unexplained = unexplained};
  for (const auto& [first, total] : found) {
    indices.total.push_back(make_share(total, unexplained, function));
    indices.first.push_back(make_share(first, unexplained, function));
    indices.first.back().value = std::min(indices.first.back().value, indices.total.back().value);
  }
  return indices;
}

BQUAD_INLINE std::vector<Quantity> main_effect(const FittedFunction& function, Index input,
                                               const Vector& values) {
  require_independent_inputs("main_effect", function.measure());
  require_input("input", input, function.dimension());
  Matrix rows = function.table().data.x.row(0).replicate(values.size(), 1);
  rows.col(input) = values;
  require_known_categories(rows, function.scenario().fitted_measure(),
                           function.settings().input_names);
  const Index count = function.shared_points() > 0
                          ? std::min(function.affordable_points(tuning::main_effect_values),
                                     tuning::main_effect_points)
                          : tuning::main_effect_points;
  const auto many = function.scenario().points(count);
  const auto some = function.scenario().points(
      function.shared_points() > 0 ? tuning::main_effect_change_points : count);
  const auto few = function.scenario().points(tuning::draw_base_points, 1);
  const Observations& data = function.table().data;
  const auto held = [&](Matrix points, double value) {
    points.col(input).setConstant(value);
    return points;
  };
  // Far fewer points give the change from one value to another than give the mean at either.
  const double middle =
      EmpiricalLaw(copy_of_column(many->points, input), many->weights).quantile(0.5);
  const bool is_thinned = some->weights.size() < many->weights.size();
  const SampledMean level =
      is_thinned ? sampled_mean(mean_in_parallel(function, held(many->points, middle)),
                                many->weights, AnyMeasure())
                 : SampledMean{0, 0};
  const Vector at_middle = is_thinned ? function.mean_at(held(some->points, middle))
                                      : Vector::Zero(some->weights.size());
  std::vector<Quantity> effects(values.size());
  parallel_for(values.size(), parallel_work, [&](Index place) {
    const SampledMean change =
        sampled_mean(function.mean_at(held(some->points, values[place])) - at_middle, some->weights,
                     AnyMeasure());
    const Statistic found{.of_mean = level.mean + change.mean,
                          .differences = function.mean_errors(held(few->points, values[place])),
                          .unshown_sd = std::hypot(level.sd, change.sd)};
    effects[place] = make_quantity(found, {data.offset, data.scale, function.bounds()}, function);
  });
  return effects;
}

}  // namespace bquad::detail
