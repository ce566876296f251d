#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/guards/guards.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <cmath>

namespace bquad::detail {

inline constexpr double chance_gap_share = 1 - tuning::spacing_percentile;

inline Design survey(const Matrix& x, const Matrix& probes,
                     const std::vector<Index>& categorical_axes) {
  Design design{tied_axes(x, probes), find_gaps(x, probes, tuning::spacing_percentile), {}};
  for (const Index axis : categorical_axes) {  // nothing lies between categories
    std::erase_if(design.tied, [&](const TiedAxis& each) { return each.axis == axis; });
  }
  if (design.gaps.share <= chance_gap_share + tuning::gap_share_margin /
                                                  std::sqrt(static_cast<double>(std::min(
                                                      design.gaps.distinct_rows, probes.rows())))) {
    design.gaps.share = 0;
    return design;
  }
  design.frontier = ascending_order(-design.gaps.cell_masses);
  design.frontier.resize(
      static_cast<std::size_t>(std::ceil(tuning::frontier_share * static_cast<double>(x.rows()))));
  return design;
}

/// How much wider an interval is from so few levels than from all the rows.
inline double level_widening(Index levels, Index rows) {
  constexpr double tail = 0.025;
  return student_quantile(tail, static_cast<double>(levels - 1)) /
         student_quantile(tail, static_cast<double>(rows - 1));
}

BQUAD_INLINE bool Design::has_shared_levels() const {
  return std::any_of(tied.begin(), tied.end(), [&](const TiedAxis& each) {
    return are_tied(std::ssize(each.levels), gaps.distinct_rows);
  });
}

BQUAD_INLINE Question::Question(const AnyMeasure& measure, bool own, const Settings& settings)
    : measure_(measure),
      own_(own),
      settings_(settings),
      probes_(typical_points(measure, tuning::design_probes)) {}

BQUAD_INLINE Answer Question::answer(std::shared_ptr<const Member> member) {
  Quadrature integral = member->integral(measure_, own_, settings_.fit.seed);
  integral.estimate.sd *= member->hypothesis.optimism;
  Answer result{std::move(member), std::move(integral.estimate), 0,
                Vector::Zero(measure_.dimension)};
  if (const SharedMember& few = result.member->on_subset) {
    if (const Design& rows = design(*few->subset, few->map());
        !rows.tied.empty() || !rows.frontier.empty()) {
      const Answer fewer = answer(few);
      result.guard = fewer.guard;
      result.level_variances = fewer.level_variances;
    }
  } else if (result.member->subset->data.size() <= tuning::exact_rows) {
    guard(result, integral.weights);
  }
  double variance = square(result.estimate.sd) + result.guard;
  if (result.member->auxiliary) {
    variance = std::max(variance, square(shown_bias(result, integral.weights)));
  }

  if (const Observations& data = result.member->subset->data;
      data.noise_given() && !result.member->is_linear()) {
    variance = std::max(
        variance, 1 / reciprocals_of(data.noise).sum());  // no weights average the noise better
  }
  result.estimate.sd = std::sqrt(variance);
  return result;
}

BQUAD_INLINE std::pair<Matrix, Matrix> Question::layout(const Matrix& x,
                                                        const InputMap& map) const {
  if (own_ && map.reweights()) {
    return {map.apply(x), typical_points(map.measure(), tuning::design_probes)};
  }
  return {x, probes_};
}

BQUAD_INLINE const Design& Question::design(const Subset& subset, const InputMap& map) {
  const std::scoped_lock lock(mutex_);
  const auto [place, is_new] = designs_.try_emplace({subset.data.size(), map.reweights()});
  if (is_new) {
    const auto [x, probes] =
        layout(subset.data.x.topRows(std::min(subset.data.size(), tuning::exact_rows)), map);
    place->second = survey(x, probes, map.measure().categorical_axes());
  }
  return place->second;
}

BQUAD_INLINE void Question::note_over_budget(Advice advice) {
  advice.finding.insert(0, "A model was left out of the average, since ");
  const std::scoped_lock lock(mutex_);
  warn(warnings_, advising("over_budget", std::move(advice)));
}

BQUAD_INLINE void Question::guard(Answer& answer, const Vector& weights) {
  const Member& member = *answer.member;
  const Design& rows = design(*member.subset, member.map());
  RowGroups groups;
  std::vector<const TiedAxis*> axis_of_group;
  for (const TiedAxis& tied : rows.tied) {
    if (settings_.use.level_guard && tied.levels.size() > 1) {
      groups.insert(groups.end(), tied.levels.begin(), tied.levels.end());
      axis_of_group.resize(groups.size(), &tied);
    }
  }
  const bool extrapolates = settings_.use.gap_guard && !rows.frontier.empty();
  if (extrapolates) {
    groups.push_back(rows.frontier);
  }
  const Vector squares = member.squared_shifts(weights, groups);
  for (Index g = 0; g < std::ssize(axis_of_group); ++g) {
    answer.level_variances[axis_of_group[g]->axis] += squares[g];
  }
  for (const TiedAxis& tied : rows.tied) {
    if (tied.levels.size() > 1) {
      answer.level_variances[tied.axis] *=
          square(tuning::level_shift_share *
                 level_widening(std::ssize(tied.levels), member.subset->data.size()));
    }
  }
  const double shown =
      std::max(answer.level_variances.sum(), extrapolates ? squares[squares.size() - 1] : 0);
  answer.guard = std::max(shown - square(answer.estimate.sd), 0.0);
}

// The auxiliary model's integral, corrected by its weighted errors, is a second estimate with the
// same noise. The two differ by what the weights make of the part of the auxiliary model that the
// trend lacks.
BQUAD_INLINE double Question::shown_bias(const Answer& answer, const Vector& weights) const {
  const Member& member = *answer.member;
  const Auxiliary& auxiliary = member.auxiliary.value();
  const Estimate known = auxiliary.member->integral(measure_, own_, settings_.fit.seed).estimate;
  const Unwarped fitted = member.unmasked(member.subset->data.x);
  const Vector& errors = auxiliary.errors();
  const double corrected = known.mean + weights.dot(quotients_of(errors, fitted.slopes));
  // A trend that fits better than its auxiliary model lacks less of the function than of the
  // auxiliary model.
  const Vector own_errors = member.subset->data.y - fitted.values;
  const double share = std::min(own_errors.norm() / (errors - own_errors).norm(), 1.0);
  const double bias = share * (std::abs(answer.estimate.mean - corrected) - known.numerical_error);
  return is_finite(bias) ? std::max(bias, 0.0) : 0;
}

BQUAD_INLINE double unseen_variance(const Design& design, const Vector& y, double mean) {
  const double share = design.gaps.share;
  return share > 0 && design.has_shared_levels()
             ? square(share - chance_gap_share) *
                   (square(column_spreads(y)[0]) + square((mean - y.mean()) / share))
             : 0;
}

}  // namespace bquad::detail
