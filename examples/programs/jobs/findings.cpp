#include "jobs/findings.hpp"

#include <algorithm>
#include <numeric>

#include "report/curve/curve_plots.hpp"
#include "text/advice.hpp"

namespace programs {
namespace {

/// The library counts only the rows that it was given, and knows nothing of lines.
void locate(bquad::Warning& warning, const TableFit& fit, const TargetFit& target) {
  std::vector<std::string> places;
  for (std::ptrdiff_t& row : warning.rows) {
    for (const Index left_out : target.left_out) {
      row += left_out <= row ? 1 : 0;
    }
    places.push_back(text("row ", row + 1,
                          row < std::ssize(fit.lines) ? text(" (line ", fit.lines[row], ")")
                                                      : " of the complete ones"));
  }
  if (!places.empty()) {
    warning.advice.finding =
        text(fit.file_name, ", ", joined(places), ": ", warning.advice.finding);
  }
}

/// A `Surrogate` or `Outputs`, as the questions are put to it.
template <class Fitted>
Fitted in_scenario(Fitted fitted, const IntegrateJob& job, const InputLaw& law) {
  for (const auto& [axis, value] : law.held) {
    try {
      fitted = fitted.given(axis, value);
    } catch (const std::logic_error& error) {
      fail("--given cannot hold ", in_quotes(law.names[axis]), " at ",
           law.codings[axis].text_of(value), ": ", in_flags(error));
    }
  }
  return job.without_noise ? fitted.without_noise() : fitted;
}

/// That a lone output is within its limit. With two ends, each tail is given half of the 5%.
Chance chance_within(Result& result) {
  const auto [lower, upper] = *result.limit;
  std::vector<bquad::Quantity> tails;
  if (std::isfinite(lower)) {
    tails.push_back(result.surrogate.probability_below(lower));
  }
  if (std::isfinite(upper)) {
    tails.push_back(result.surrogate.probability_above(upper));
  }
  Chance missed{0, {0, 0}};
  for (const bquad::Quantity& tail : tails) {
    const bquad::Interval ends = tail.interval(1 - 0.05 / static_cast<double>(tails.size()));
    missed = {std::min(missed.value + tail.value, 1.0),
              {std::min(missed.interval.lower + ends.lower, 1.0),
               std::min(missed.interval.upper + ends.upper, 1.0)}};
    note_warnings(tail.warnings, result.answers);
  }
  return missed.complement();
}

/// The runs of a campaign that looked for a probability say more to the search's own model, which
/// then answers for it. Nothing if they are not such runs.
std::optional<GoalPlanner> resumed_search(const IntegrateJob& job, const InputLaw& law,
                                          const TableFit& fit, const Goal& goal,
                                          const std::vector<Index>& outputs) {
  if (fit.runs.rows() == 0 || !law.held.empty() || !goal.is_probability()) {
    return std::nullopt;
  }
  const Index inputs = std::ssize(law.names);
  const Matrix x = fit.runs.leftCols(inputs);
  const Matrix y = fit.runs.rightCols(fit.runs.cols() - inputs)(Eigen::indexing::all, outputs);
  if (!job.is_search && !is_search_for(law, goal, x, y)) {
    return std::nullopt;
  }
  std::optional<GoalPlanner> planner;
  try {
    planner.emplace(law, goal);
  } catch (const std::invalid_argument&) {
    return std::nullopt;  // no search takes so many limits
  }
  planner->tell(x, y);
  return planner;
}

/// The probability that all the limits are met, and then that of each. Their warnings are added
/// to the results.
std::vector<Chance> chances_of(const IntegrateJob& job, const std::vector<Limit>& limits,
                               const TableFit& fit, const std::optional<bquad::Outputs>& outputs,
                               std::vector<Result>& results) {
  std::vector<Index> places;
  std::vector<Limit> placed;
  for (const auto& [target, range] : limits) {
    placed.push_back({places.emplace_back(fit.targets[target].output), range});
  }
  std::vector<Chance> chances;
  const auto add = [&](const bquad::Quantity& chance, bool is_of_missing) {
    const Limit& limit = limits[chances.empty() ? 0 : chances.size() - 1];
    note_warnings(chance.warnings, results[limit.target].answers);
    chances.push_back(is_of_missing ? Chance::of(chance).complement() : Chance::of(chance));
  };
  const Index count = outputs ? outputs->size() : 1;
  const auto [lower, upper] = limit_ends(placed, count);
  std::vector<Index> all(count);
  std::iota(all.begin(), all.end(), 0);
  const Goal goal{.above = {},
                  .below = {},
                  .noise_variance = {},
                  .seed = fit.seed,
                  .lower = lower,
                  .upper = upper};
  const std::optional<GoalPlanner> search = resumed_search(job, *results[0].law, fit, goal, all);
  const std::optional<bquad::Quantity> missed = search ? search->probability() : std::nullopt;
  if (!missed && !outputs) {
    return std::vector(2, chance_within(results[0]));
  }
  const std::vector<bquad::Quantity> each =
      missed ? search->limits() : outputs->probabilities_within(lower, upper);
  add(missed ? *missed
             : (limits.size() == 1 ? each[places[0]] : outputs->probability_within(lower, upper)),
      missed.has_value());
  for (const Index place : places) {
    add(each[place], missed.has_value());
  }
  return chances;
}

}  // namespace

Findings findings_of(const IntegrateJob& job, const Subject& subject, const Scenario& scenario,
                     const TableFit& fit, const std::vector<bquad::Warning>& warnings) {
  const InputLaw& law = subject.law;
  Findings findings{.results = {}, .curve = Curve::of(subject.targets, subject.are_alike)};
  const std::optional<bquad::Outputs> outputs =
      fit.outputs ? std::optional(in_scenario(*fit.outputs, job, law)) : std::nullopt;
  std::vector<bquad::Surrogate> unasked;
  for (const TargetFit& target : fit.targets) {
    unasked.push_back(outputs ? (*outputs)[target.output]
                              : in_scenario(target.surrogate, job, law));
  }
  const bool is_drawn = !job.plot_file.empty() || !job.report_file.empty();
  Questions questions = job.questions;
  questions.groups = scenario.groups;
  for (const TargetFit& target : fit.targets) {
    const Goal goal{
        .above = questions.above, .below = questions.below, .noise_variance = {}, .seed = fit.seed};
    const std::optional<GoalPlanner> search = resumed_search(job, law, fit, goal, {target.output});
    questions.planned_probability = search ? search->probability() : std::nullopt;
    std::vector<bquad::Warning> own = target.warnings;
    own.insert(own.end(), warnings.begin(), warnings.end());
    const std::size_t place = findings.results.size();
    Result& result = findings.results.emplace_back(
        make_result(subject.targets[place], law.names,
                    outputs ? (*outputs)[target.output] : unasked[place], law, questions, own));
    for (bquad::Warning& warning : result.answers.warnings) {
      locate(warning, fit, target);
    }
    result.plain_average = target.plain_average * law.factor;
    result.skipped = target.skipped;
    result.level_numbers = fit.level_numbers;
    result.has_costs = fit.has_costs;
    if (is_drawn && findings.curve) {
      ask_band(result);
    }
    if (findings.is_long_curve()) {
      // A surrogate keeps the draws behind its answers, which thousands could not all do.
      result.surrogate = unasked[place];
    } else if (is_drawn) {
      result.rows = plotted_rows(target.surrogate);
    }
  }
  for (const Limit& limit : scenario.limits) {
    findings.results[limit.target].limit = limit.range;
  }
  if (!scenario.limits.empty()) {
    const std::vector<Chance> chances =
        chances_of(job, scenario.limits, fit, outputs, findings.results);
    Yield& yield = findings.yield.emplace(Yield{chances[0], {}});
    for (const auto& [target, range] : scenario.limits) {
      yield.limits.push_back({subject.targets[target], range, chances[yield.limits.size() + 1]});
    }
  }
  return findings;
}

}  // namespace programs
