#pragma once

#include <algorithm>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/guards/warnings.hpp>
#include <bquad/models/warnings.hpp>
#include <cmath>

namespace bquad::detail {

/// The input on whose value the differences depend most, by the spread of their means over its
/// bins.
inline Index most_telling_axis(const Matrix& probes, const Vector& differences) {
  constexpr Index bins = 16;
  Vector spreads(probes.cols());
  for (Index axis = 0; axis < probes.cols(); ++axis) {
    Vector sums = Vector::Zero(bins);
    Index rank = 0;
    for (const std::vector<Index>& level : rows_by_level(probes.col(axis))) {
      for (const Index row : level) {
        sums[rank++ * bins / probes.rows()] += differences[row];
      }
    }
    spreads[axis] = sums.squaredNorm();
  }
  Index axis = 0;
  spreads.maxCoeff(&axis);
  return axis;
}

BQUAD_INLINE std::vector<Warning> design_warnings(const Average& average, const Design& design,
                                                  const std::vector<std::string>& input_names) {
  std::vector<Warning> warnings;
  const Answer& heaviest = average.answers().front();
  const TiedAxis* worst = nullptr;
  for (const TiedAxis& tied : design.tied) {
    const double variance = heaviest.level_variances[tied.axis];
    const bool few = std::ssize(tied.levels) <= tuning::few_levels;
    if (tied.levels.size() > 1 && few &&
        (worst == nullptr || variance > heaviest.level_variances[worst->axis])) {
      worst = &tied;
    }
  }
  if (worst != nullptr) {
    warnings.push_back(
        {"few_levels", text("The rows have only ", worst->levels.size(), " values of ",
                            input_name(worst->axis, input_names),
                            ", so they cannot show what the function does between those, and the "
                            "error bar is a guess. Add rows at other values.")});
  }
  warn_all(warnings,
           unvisited_warnings({std::max(design.gaps.share - (1 - tuning::spacing_percentile), 0.0),
                               design.gaps.axis},
                              input_names));
  return warnings;
}

BQUAD_INLINE std::vector<Warning> disagreement_warnings(
    const Average& average, const Matrix& probes, const std::vector<std::string>& input_names) {
  if (average.integral().sd <=
      tuning::disagreement * std::max(average.agreed_sd(), tuning::least_sd)) {
    return {};
  }
  const Answer& heaviest = average.answers().front();
  Vector pulls = average.dissent_weights();
  for (Index i = 0; i < average.size(); ++i) {
    pulls[i] *= square(average.answers()[i].estimate.mean - heaviest.estimate.mean);
  }
  Index place = 0;
  pulls.maxCoeff(&place);
  const Estimate& theirs = average.answers()[place].estimate;
  if (std::abs(theirs.mean - heaviest.estimate.mean) < tuning::disagreement * theirs.sd) {
    return {};  // it is only less precise
  }
  const Member& rival = *average.answers()[place].member;
  const Index axis =
      most_telling_axis(probes, heaviest.member->mean_at(probes) - rival.mean_at(probes));
  return {{"members_disagree",
           text("Two models, '", heaviest.member->name(), "' and '", rival.name(),
                "', both fit the rows but give different integrals, and the sd was widened to "
                "cover both. They differ most along ",
                input_name(axis, input_names),
                ", so add rows over its whole range, and most of all near its ends.")}};
}

}  // namespace bquad::detail
