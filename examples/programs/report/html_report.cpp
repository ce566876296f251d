#include "report/html_report.hpp"

#include "report/html.hpp"
#include "report/plots/question_plots.hpp"
#include "text/digits.hpp"

namespace programs {
namespace {

std::string figure(const std::vector<Panel>& panels) {
  std::string charts;
  for (const Panel& panel : panels) {
    charts += panel.svg();
  }
  return "<div>\n" + charts + "</div>\n";
}

std::string percent(double share) { return text(std::lround(100 * share), "%"); }

std::string answers_section(const Result& result, const Answers& answers, const IntegrateJob& job) {
  const bquad::Estimate& estimate = result.estimate;
  std::vector<std::vector<std::string>> rows{
      {"Question", "Answer", "95% interval"},
      {result.law->factor == 1 ? "The mean" : "The integral",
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
      element("h2", "Answers") + html_table(rows) +
      element("p",
              "Each interval should hold the true answer 19 times in 20. The answers describe the "
              "function itself, without any noise in its values.");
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
  for (const Index input : by_importance(sensitivity.total)) {
    const QuantityText first = index_text(sensitivity.first[input]);
    const QuantityText total = index_text(sensitivity.total[input]);
    rows.push_back(
        {result.inputs[input], first.value, first.interval, total.value, total.interval});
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
  const bool several = result.inputs.size() > 1;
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

}  // namespace

std::string html_report(const std::vector<Result>& results, const IntegrateJob& job) {
  std::string page;
  for (const Result& result : results) {
    const Answers answers = report_answers(result);
    page += element("h1", "Report on " + result.target) +
            element("p", text("It is a function of ", joined(result.inputs), ", known at ",
                              result.estimate.n,
                              " points. The inputs vary as the command at the end says.")) +
            (result.law->on_sphere()
                 ? element("p", "The region is " + sphere_text(*result.law->region) + ".")
                 : "") +
            answers_section(result, answers, job);
    if (result.law->volume == 1) {
      page += element("h2", "How the output is distributed") +
              element("p",
                      "For each value, the curve gives the probability that the output is lower.") +
              figure({distribution_panel(result)});
    }
    if (answers.sensitivity) {
      page += inputs_section(result, *answers.sensitivity);
    }
    if (!answers.shapley.empty()) {
      page += shapley_section(result, answers.shapley);
    }
    page += fit_section(result, job.true_value);
  }
  return html_page(page, job);
}

}  // namespace programs
