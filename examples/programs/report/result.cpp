#include "report/result.hpp"

#include <utility>

#include "text/digits.hpp"

namespace programs {

Result make_result(std::string target, const std::vector<std::string>& inputs,
                   const bquad::Surrogate& surrogate, const InputLaw& law,
                   const Questions& questions, const std::vector<bquad::Warning>& warnings) {
  Result result{.target = std::move(target),
                .inputs = inputs,
                .surrogate = surrogate,
                .law = &law,
                .estimate = surrogate.integral(),
                .members = surrogate.members(),
                .levels = surrogate.levels(),
                .answers = {},
                .rows = {}};
  const auto scale = [&](std::initializer_list<double*> values) {
    for (double* value : values) {
      const double scaled = *value * law.factor;
      require<std::range_error>(std::isfinite(scaled) && (scaled != 0 || *value == 0), *value,
                                " times the measure's volume, ", law.factor,
                                ", is outside the range of double; rescale");
      *value = scaled;
    }
  };
  bquad::Estimate& estimate = result.estimate;
  scale({&estimate.mean, &estimate.sd, &estimate.numerical_error, &estimate.model_sd});
  estimate.bounds = {estimate.bounds.lower * law.factor, estimate.bounds.upper * law.factor};
  for (bquad::MemberSummary& member : result.members) {
    scale({&member.mean, &member.sd});
  }
  for (bquad::LevelSummary& level : result.levels) {
    scale({&level.mean, &level.sd});
  }
  result.answers.warnings = warnings;
  result.answers.warnings.insert(result.answers.warnings.end(), estimate.warnings.begin(),
                                 estimate.warnings.end());
  ask(surrogate, questions, result.answers);
  return result;
}

std::vector<std::string> Findings::targets() const {
  std::vector<std::string> names;
  for (const Result& result : results) {
    names.push_back(result.target);
  }
  return names;
}

std::string Findings::span_text() const {
  return results.front().target + " to " + results.back().target;
}

std::string held_text(const Result& result) {
  std::vector<std::string> parts;
  for (const auto& [axis, value] : result.law->held) {
    parts.push_back(result.inputs[axis] + " = " + result.law->codings[axis].text_of(value));
  }
  return joined(parts);
}

PlottedRows plotted_rows(const bquad::Surrogate& surrogate) {
  constexpr double most_plotted_rows = 1500;
  const double share = most_plotted_rows / static_cast<double>(surrogate.y().size());
  bquad::Random random(0);
  std::vector<Index> rows;
  for (Index row = 0; row < surrogate.y().size(); ++row) {
    if (random.uniform() < share) {
      rows.push_back(row);
    }
  }
  return {surrogate.x()(rows, Eigen::indexing::all), surrogate.y()(rows),
          surrogate.leave_one_out().mean(rows)};
}

std::string sphere_text(const bquad::Region& region) {
  return "weighted by area on the sphere, " + roughly(region.area(), 4) + " square metres in all";
}

std::string interval_text(const bquad::Estimate& estimate) {
  const auto [lower, upper] = estimate.interval(0.95);
  return supported_text(lower, estimate.sd) + " to " + supported_text(upper, estimate.sd);
}

}  // namespace programs
