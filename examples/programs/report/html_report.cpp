#include "report/html_report.hpp"

#include "report/curve/curve_plots.hpp"
#include "report/curve/curve_text.hpp"
#include "report/html.hpp"
#include "report/law_section.hpp"
#include "report/plots/question_plots.hpp"
#include "text/digits.hpp"

namespace programs {
namespace {

std::string percent(double share) { return text(std::lround(100 * share), "%"); }

std::string interval_remark(const IntegrateJob& job) {
  return text("Each interval should hold the true answer 19 times in 20. The answers describe ",
              job.without_noise ? "the function beneath any scatter in its values."
                                : "a new run, with any scatter that was not stated to be noise.");
}

std::string answers_section(const Result& result, const Answers& answers, const IntegrateJob& job) {
  const bquad::Estimate& estimate = result.estimate;
  std::vector<std::vector<std::string>> rows{
      {"Question", "Answer", "95% interval"},
      {result.law->gives_mean() ? "The mean" : "The integral",
       supported_text(estimate.mean, estimate.sd), interval_text(estimate)}};
  const auto add = [&](const std::string& question, const bquad::Quantity& quantity) {
    const QuantityText shown(quantity);
    rows.push_back({question, shown.value, shown.interval});
  };
  if (answers.spread) {
    add("The spread: the standard deviation about the mean", *answers.spread);
  }
  for (const auto& [probability, quantity] : answers.quantiles) {
    add(text("The ", quantile_name(probability), ": ", 100 * probability,
             "% of outcomes are lower"),
        quantity);
  }
  for (const ProbabilityAnswer& answer : answers.probabilities) {
    add("The probability of a value " + answer.side() + " " + exact_text(answer.threshold),
        answer.quantity);
  }
  std::string section =
      element("h2", "Answers") + html_table(rows) + element("p", interval_remark(job));
  return section + warning_paragraphs(answers.warnings, job);
}

/// The main effects of those of the inputs that are discrete or categorical.
std::string level_tables(const Result& result, const std::vector<Index>& inputs) {
  constexpr std::size_t most_levels_shown = 40;
  std::string tables;
  for (const Index input : inputs) {
    const auto spec = result.law->specs.find(input);
    if (spec == result.law->specs.end() || spec->second.levels.empty() ||
        spec->second.levels.size() > most_levels_shown) {
      continue;
    }
    const std::vector<double>& levels = spec->second.levels;
    std::vector<std::vector<std::string>> rows{
        {result.inputs[input], "Mean of " + result.target, "95% interval"}};
    for (const bquad::Quantity& effect : result.surrogate.main_effect(input, levels)) {
      const QuantityText shown(effect);
      rows.push_back(
          {spec->second.coding.text_of(levels[rows.size() - 1]), shown.value, shown.interval});
    }
    tables += html_table(rows);
  }
  return tables;
}

std::string shapley_section(const Result& result, const std::vector<bquad::Quantity>& effects) {
  std::vector<std::vector<std::string>> rows{{"Input", "Shapley effect", "95% interval"}};
  for (const Index input : by_importance(effects)) {
    const QuantityText shown = index_text(effects[input]);
    rows.push_back({result.inputs[input], shown.value, shown.interval});
  }
  return element("h2", "How the inputs share the variance") +
         element("p",
                 "An input's Shapley effect is its fair share of the variance. Inputs that act "
                 "together, or that vary together, split what they explain, so the effects sum to "
                 "1, less any share that is scatter.") +
         figure({shapley_panel(result, effects)}) + html_table(rows);
}

std::string inputs_section(const Result& result, const bquad::Sensitivity& sensitivity) {
  std::vector<std::vector<std::string>> rows{
      {"Input", "First-order", "95% interval", "Total", "95% interval"}};
  const auto add = [&](const std::string& name, const QuantityText& first,
                       const QuantityText& total) {
    rows.push_back({name, first.value, first.interval, total.value, total.interval});
  };
  for (const Index input : by_importance(sensitivity.total)) {
    add(result.inputs[input], index_text(sensitivity.first[input]),
        index_text(sensitivity.total[input]));
  }
  for (const auto& [name, first, total] : result.answers.groups) {
    add("The group " + name, index_text(first), index_text(total));
  }
  std::string section =
      element("h2", "Which inputs matter") +
      element("p",
              "An input's first-order index is the share of the variance that it explains alone. "
              "Its total index adds what it does together with other inputs. An input whose total "
              "index is near 0 could be fixed.") +
      figure({indices_panel(result, sensitivity)}) + html_table(rows);
  if (sensitivity.unexplained.value >= least_unexplained_shown) {
    const QuantityText shown = index_text(sensitivity.unexplained);
    section += element("p", "No input explains a share of " + shown.value + " (" + shown.interval +
                                "). That is chance, or variation finer than the rows can follow.");
  }
  return section;
}

std::string effects_section(const Result& result, const bquad::Sensitivity& sensitivity) {
  std::string section;
  const std::vector<Index> inputs = important_inputs(sensitivity);
  const std::vector<Panel> curves = main_effect_panels(result, inputs);
  if (const std::string tables = level_tables(result, inputs); !curves.empty() || !tables.empty()) {
    section += element("h2", "What each important input does") +
               element("p",
                       "Each curve or table gives the mean when one input is held at a value, and "
                       "the others vary as usual.") +
               figure(curves) + tables;
  }
  return section;
}

std::string fit_section(const Result& result, std::optional<double> true_value) {
  const bquad::FitSummary& fit = result.estimate.fit;
  std::vector<std::vector<std::string>> rows{{"Model", "Weight", "Its own integral"}};
  for (const bquad::MemberSummary& member : result.members) {
    if (member.weight >= 0.005) {
      rows.push_back({member.name, percent(member.weight),
                      supported_text(member.mean, member.sd) + " ± " + error_text(member.sd)});
    }
  }
  return element("h2", "How well the model fits") +
         element("p",
                 "In the leave-one-out check, each value is predicted from all the others, so the "
                 "points should lie near the line. The typical error was " +
                     error_text(fit.leave_one_out_rmse) + ", and " +
                     percent(fit.leave_one_out_coverage) +
                     " of the values lay inside their 95% intervals.") +
         figure(fit_panels(result, true_value)) + element("h2", "The models") +
         element("p",
                 "The answers come from an average of models. These members of it have any notable "
                 "weight.") +
         html_table(rows);
}

/// What was asked, and the usual questions too where the measure allows them.
Answers report_answers(const Result& result) {
  Answers answers = result.answers;
  if (result.law->volume != 1) {
    return answers;
  }
  const bool several = result.inputs.size() > result.law->held.size() + 1;
  ask(result.surrogate,
      {.spread = !answers.spread,
       .quantiles =
           answers.quantiles.empty() ? std::vector{0.05, 0.5, 0.95} : std::vector<double>(),
       .above = {},
       .below = {},
       .sensitivity = several && result.law->is_independent && !answers.sensitivity,
       .shapley = !result.law->is_independent && answers.shapley.empty()},
      answers);
  return answers;
}

std::string yield_section(const Yield& yield) {
  std::vector<std::vector<std::string>> rows{{"Event", "Probability", "95% interval"}};
  const auto add = [&](const std::string& event, const Chance& chance) {
    const QuantityText shown = chance.shown();
    rows.push_back({event, shown.value, shown.interval});
  };
  add("Every limit is met", yield.chance);
  add("Some limit is missed", yield.chance.complement());
  const std::vector<LimitAnswer> notable = yield.notable_limits();
  for (const LimitAnswer& limit : notable) {
    add(limit.description(), limit.chance);
  }
  return element("h2", "The yield") + html_table(rows) +
         (notable.size() < yield.limits.size()
              ? element("p", text("Of the ", yield.limits.size(),
                                  " limits, these are the least often met."))
              : "");
}

/// `context` follows the answers.
std::string output_sections(const Result& result, const IntegrateJob& job,
                            const std::string& context, bool is_in_long_curve = false) {
  const Answers answers = report_answers(result);
  std::string sections = answers_section(result, answers, job) + context;
  if (result.law->volume == 1) {
    sections += element("h2", "How the output is distributed") +
                element("p",
                        "The density is highest at the most likely values. For each value, the "
                        "curve gives the probability that the output is lower.") +
                figure(distribution_panels(result));
  }
  if (answers.sensitivity) {
    sections += inputs_section(result, *answers.sensitivity);
    // They would cost more than all the rest of a long curve's report.
    sections += is_in_long_curve ? "" : effects_section(result, *answers.sensitivity);
  }
  if (!answers.shapley.empty()) {
    sections += shapley_section(result, answers.shapley);
  }
  return sections + fit_section(result, job.true_value);
}

std::string output_heading(const Result& result) {
  const std::string held = held_text(result);
  return element("h1", "Report on " + result.target) +
         element("p", text("It is a function of ", joined(result.inputs), ", known at ",
                           result.estimate.n, " points.",
                           held.empty() ? "" : " Every answer is given " + held + "."));
}

std::string curve_opening(const Findings& findings, const std::vector<Answers>& answers) {
  const Result& first = findings.results[0];
  const bool has_band = first.law->volume == 1;
  std::vector panels{band_panel(findings, answers)};
  std::string key;
  if (has_band && first.inputs.size() > first.law->held.size() + 1) {
    const SharesChart shares = shares_chart(findings);
    panels.push_back(shares.panel);
    for (const auto& [name, colour] : shares.key) {
      key += element("span class='key' style='border-color: " + colour + "'", name);
    }
  }
  return figure(panels) + "<p>" + key + "</p>\n" +
         element(
             "p",
             text(has_band ? "At each position, 9 runs in 10 fall within the band." : "",
                  findings.yield ? " The red dots are the limits." : "",
                  key.empty() ? "" : " The layers show how the inputs share the variance there."));
}

/// The output of a long curve that is reported in full: the one whose limit is least often met, or
/// else the one that varies most.
std::size_t focus_of(const Findings& findings, const std::vector<Answers>& answers) {
  if (findings.yield) {
    const std::vector<std::string> targets = findings.targets();
    const LimitAnswer tightest = std::ranges::min(
        findings.yield->limits, {}, [](const LimitAnswer& limit) { return limit.chance.value; });
    return std::ranges::find(targets, tightest.target) - targets.begin();
  }
  return std::ranges::max(findings.curve->order(), {}, [&](std::size_t output) {
    const Result& result = findings.results[output];
    const bquad::Interval band =
        result.law->volume == 1 ? band_of(answers[output]) : result.estimate.interval(0.95);
    return band.upper - band.lower;
  });
}

std::string long_curve_sections(const Findings& findings, const std::vector<Answers>& answers,
                                const IntegrateJob& job, const std::string& context) {
  const std::size_t place = focus_of(findings, answers);
  Result focus = findings.results[place];
  focus.rows = plotted_rows(focus.surrogate);
  return warning_paragraphs(pooled_warnings(findings.targets(), answers, job.has_flags), job) +
         context + element("h2", "Each output") + "<details>" +
         element("summary", "The answers at every position, with 95% intervals") +
         html_table(curve_rows(findings, answers)) + "</details>\n" +
         element("p", text("The rest of this page is about ", focus.target,
                           findings.yield ? ", whose limit is the least often met."
                                          : ", where the band is widest.")) +
         output_heading(focus) + output_sections(focus, job, "", true);
}

}  // namespace

std::string html_report(const Findings& findings, const IntegrateJob& job) {
  const Result& first = findings.results[0];
  const std::string context = (findings.yield ? yield_section(*findings.yield) : "") +
                              law_section(*first.law, first.inputs);
  if (findings.results.size() == 1) {
    return html_page(output_heading(first) + output_sections(first, job, context), job);
  }
  std::string page = element(
      "h1", "Report on " + (findings.curve ? findings.span_text() : abridged(findings.targets())));
  if (findings.curve) {
    const std::vector<Answers> answers = band_answers(findings);
    page += curve_opening(findings, answers);
    if (findings.curve->is_long()) {
      return html_page(page + long_curve_sections(findings, answers, job, context), job);
    }
  }
  page += context;
  for (const Result& result : findings.results) {
    page += output_heading(result) + output_sections(result, job, "");
  }
  return html_page(page, job);
}

}  // namespace programs
