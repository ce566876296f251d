#include <iomanip>
#include <iostream>

#include "report/json.hpp"
#include "report/predictions.hpp"
#include "text/digits.hpp"
#include "text/printable.hpp"

namespace programs {
namespace {

constexpr double least_weight_shown = 0.05;

Json with_interval(Json object, double value, const bquad::Interval& interval) {
  object.update({{"value", value}, {"lower", interval.lower}, {"upper", interval.upper}});
  return object;
}

Json with_quantity(Json object, const bquad::Quantity& quantity) {
  return with_interval(std::move(object), quantity.value, quantity.interval(0.95));
}

Json yield_json(const Yield& yield) {
  Json json = with_interval({}, yield.chance.value, yield.chance.interval);
  for (const auto& [target, range, chance] : yield.limits) {
    json["limits"].push_back(with_interval({{"target", target}}, chance.value, chance.interval));
  }
  return json;
}

Json answers_json(const Result& result) {
  const Answers& answers = result.answers;
  Json json = Json::object();
  if (answers.spread) {
    json["spread"] = with_quantity({}, *answers.spread);
  }
  for (const auto& [probability, quantity] : answers.quantiles) {
    json["quantiles"].push_back(with_quantity({{"probability", probability}}, quantity));
  }
  for (const ProbabilityAnswer& answer : answers.probabilities) {
    json["probabilities"].push_back(
        with_quantity({{"side", answer.side()}, {"threshold", answer.threshold}}, answer.quantity));
  }
  for (std::size_t input = 0; answers.sensitivity && input < result.inputs.size(); ++input) {
    json["sensitivity"].push_back(
        {{"input", result.inputs[input]},
         {"first", with_quantity({}, answers.sensitivity->first[input])},
         {"total", with_quantity({}, answers.sensitivity->total[input])}});
  }
  if (answers.sensitivity) {
    json["unexplained"] = with_quantity({}, answers.sensitivity->unexplained);
  }
  for (const auto& [name, first, total] : answers.groups) {
    json["groups"].push_back(
        {{"name", name}, {"first", with_quantity({}, first)}, {"total", with_quantity({}, total)}});
  }
  for (std::size_t input = 0; input < answers.shapley.size(); ++input) {
    json["shapley"].push_back(
        with_quantity({{"input", result.inputs[input]}}, answers.shapley[input]));
  }
  return json;
}

Json result_json(const Result& result) {
  const bquad::Estimate& estimate = result.estimate;
  Json members = Json::array();
  for (const bquad::MemberSummary& member : result.members) {
    members.push_back({{"name", member.name},
                       {"weight", member.weight},
                       {"mean", member.mean},
                       {"sd", member.sd}});
  }
  Json json = estimate_json(result.target, result.inputs, estimate, result.skipped);
  json.update({{"plain_average", result.plain_average},
               {"lengthscales",
                std::vector(estimate.fit.lengthscales.begin(), estimate.fit.lengthscales.end())},
               {"signal_variance", estimate.fit.signal_variance},
               {"noise_variance", estimate.fit.noise_variance},
               {"leave_one_out_rmse", estimate.fit.leave_one_out_rmse},
               {"leave_one_out_coverage", estimate.fit.leave_one_out_coverage},
               {"members", members},
               {"warnings", warnings_json(result.answers.warnings)}});
  for (std::size_t i = 0; const bquad::LevelSummary& level : result.levels) {
    json["levels"].push_back({{"level", result.level_numbers[i++]},
                              {"n", level.n},
                              {"mean", level.mean},
                              {"sd", level.sd},
                              {"variance_share", level.variance_share},
                              {"priority", level.priority}});
  }
  if (result.law->on_sphere()) {
    json["sphere"] = {{"area", result.law->region->area()}};
  }
  json.update(answers_json(result));
  return json;
}

/// The predictions are too many to hold, so they are written into the object's text. They come
/// first, since they may add to its warnings.
void print_result(const Result& result, Json json, PointsFile* points) {
  if (points == nullptr) {
    std::cout << dump(json);
    return;
  }
  std::cout << "{\n  \"predictions\": [";
  const char* separator = "\n    ";
  std::vector<bquad::Warning> warnings;
  points->for_each_block([&](const Matrix& x) {
    const bquad::Prediction at = predict_noting(result, x, warnings);
    for (Index row = 0; row < x.rows(); ++row) {
      std::cout << std::exchange(separator, ",\n    ")
                << Json{{"mean", at.mean[row]},
                        {"sd", at.sd[row]},
                        {"lower", at.lower[row]},
                        {"upper", at.upper[row]}};
    }
  });
  warnings.insert(warnings.begin(), result.answers.warnings.begin(), result.answers.warnings.end());
  json["warnings"] = warnings_json(warnings);
  std::cout << "\n  ]," << dump(json).substr(1);
}

std::string levels_text(const Result& result) {
  if (result.levels.empty()) {
    return "";
  }
  std::ostringstream out;
  out << "Levels, and their shares of the estimate's variance\n" << std::left;
  std::size_t best = 0;
  for (std::size_t i = 0; i < result.levels.size(); ++i) {
    const bquad::LevelSummary& level = result.levels[i];
    out << "  " << std::setw(label_width) << "level " + exact_text(result.level_numbers[i]) + " "
        << supported_text(level.mean, level.sd) << " +- " << error_text(level.sd) << " from "
        << level.n << " points, " << std::lround(100 * level.variance_share) << "%\n";
    best = level.priority > result.levels[best].priority ? i : best;
  }
  out << "  " << std::setw(label_width) << "run next"
      << "level " << exact_text(result.level_numbers[best])
      << (result.has_costs ? ", which gains most for its cost\n"
                           : ", if all runs cost the same; see --cost\n");
  return out.str();
}

std::string answers_text(const Result& result) {
  const Answers& answers = result.answers;
  std::ostringstream out;
  const auto row = [&](const std::string& label, const QuantityText& shown) {
    out << "  " << std::left << std::setw(label_width - 1) << label << ' ' << shown.value << " ("
        << shown.interval << ")";
  };
  if (answers.spread || !answers.quantiles.empty() || !answers.probabilities.empty()) {
    out << "Distribution of " << result.target << ", with 95% intervals\n";
  }
  const auto line = [&](const std::string& label, const bquad::Quantity& quantity) {
    row(label, QuantityText(quantity));
    out << '\n';
  };
  if (answers.spread) {
    line("spread", *answers.spread);
  }
  for (const auto& [probability, quantity] : answers.quantiles) {
    line(quantile_name(probability), quantity);
  }
  for (const ProbabilityAnswer& answer : answers.probabilities) {
    line(answer.label(), answer.quantity);
  }
  if (answers.sensitivity) {
    out << "Shares of the variance of " << result.target << ": total, and first-order\n";
    const auto shares = [&](const std::string& label, const bquad::Quantity& total,
                            const bquad::Quantity& first) {
      const QuantityText shown = index_text(first);
      row(label, index_text(total));
      out << ", " << shown.value << " (" << shown.interval << ")\n";
    };
    for (const Index input : by_importance(answers.sensitivity->total)) {
      shares(result.inputs[input], answers.sensitivity->total[input],
             answers.sensitivity->first[input]);
    }
    for (const GroupAnswer& group : answers.groups) {
      shares("group " + group.name, group.total, group.first);
    }
    if (answers.sensitivity->unexplained.value >= least_unexplained_shown) {
      row("unexplained", index_text(answers.sensitivity->unexplained));
      out << '\n';
    }
  }
  if (!answers.shapley.empty()) {
    out << "Shares of the variance of " << result.target << ": Shapley effects\n";
    for (const Index input : by_importance(answers.shapley)) {
      row(result.inputs[input], index_text(answers.shapley[input]));
      out << '\n';
    }
  }
  return out.str();
}

}  // namespace

std::string text_report(const Result& result, std::optional<double> true_value) {
  const bquad::Estimate& estimate = result.estimate;
  const auto [lower, upper] = estimate.interval(0.95);
  std::ostringstream out;
  const auto row = [&](const char* label) -> std::ostream& {
    return out << "  " << std::left << std::setw(label_width) << label;
  };
  out << "Integral of " << result.target << " over " << joined(result.inputs) << ", from "
      << estimate.n << " points\n";
  if (!result.law->held.empty()) {
    row("given") << held_text(result) << '\n';
  }
  row("estimate") << supported_text(estimate.mean, estimate.sd) << " +- " << error_text(estimate.sd)
                  << '\n';
  row("95% interval") << interval_text(estimate) << '\n';
  if (true_value) {
    row("true value") << exact_text(*true_value)
                      << (lower <= *true_value && *true_value <= upper ? " (inside" : " (outside")
                      << " the interval)\n";
  }
  row("plain average") << supported_text(
                              result.plain_average,
                              std::max(estimate.sd, std::abs(result.plain_average - estimate.mean)))
                       << (result.law->factor == 1 ? " (of the rows" : " (of the rows, scaled")
                       << "; it ignores the measure)\n";
  if (result.law->on_sphere()) {
    row("region") << sphere_text(*result.law->region) << "; see --flat\n";
  }
  row("model") << estimate.kernel << ", by " << estimate.method << '\n';
  const std::vector<bquad::MemberSummary>& members = result.members;
  for (std::size_t i = 1; i < members.size() && members[i].weight >= least_weight_shown; ++i) {
    row(i == 1 ? "averaged with" : "")
        << members[i].name << " (" << std::lround(100 * members[i].weight) << "%)\n";
  }
  std::vector<std::string> lengthscales;
  for (Index axis = 0; axis < estimate.fit.lengthscales.size(); ++axis) {
    lengthscales.push_back(result.inputs[axis] + " " + roughly(estimate.fit.lengthscales[axis], 3));
  }
  if (!lengthscales.empty()) {
    row("lengthscales") << joined(lengthscales) << '\n';
  }
  row("noise sd") << roughly(std::sqrt(estimate.fit.noise_variance)) << '\n';
  if (estimate.fit.leave_one_out_rmse > 0) {
    row("leave-one-out") << "rms error " << roughly(estimate.fit.leave_one_out_rmse) << ", "
                         << std::lround(100 * estimate.fit.leave_one_out_coverage)
                         << "% of values inside their 95% intervals\n";
  }
  row("numerical error") << roughly(estimate.numerical_error, 2) << '\n';
  return printable(out.str() + levels_text(result) + answers_text(result));
}

std::string yield_text(const Yield& yield) {
  const auto line = [](const std::string& label, const Chance& chance, const std::string& remark) {
    const QuantityText shown = chance.shown();
    return text("  ", std::left, std::setw(label_width), label, shown.value, " (", shown.interval,
                ")", remark, "\n");
  };
  std::string lines = "Yield, with 95% intervals\n" + line("all limits met", yield.chance, "") +
                      line("any missed", yield.chance.complement(), "");
  const std::vector<LimitAnswer> notable = yield.notable_limits();
  for (const LimitAnswer& limit : notable) {
    lines += line(&limit == &notable.front() ? "each limit met" : "", limit.chance,
                  " for " + limit.description());
  }
  if (notable.size() < yield.limits.size()) {
    lines += text("  The other ", yield.limits.size() - notable.size(),
                  " limits are met at least as often; --json has them all.\n");
  }
  return printable(lines);
}

void print_json(const Findings& findings, PointsFile* points) {
  const std::vector<Result>& results = findings.results;
  if (results.size() == 1) {
    Json json = result_json(results[0]);
    if (findings.yield) {
      json["yield"] = yield_json(*findings.yield);
    }
    print_result(results[0], json, points);
    std::cout << '\n';
    return;
  }
  std::cout << "{\"results\": [";
  for (const Result& result : results) {
    print_result(result, result_json(result), points);
    std::cout << (&result != &results.back() ? ", " : "]");
  }
  if (findings.yield) {
    std::cout << ", \"yield\": " << dump(yield_json(*findings.yield));
  }
  std::cout << "}\n";
}

}  // namespace programs
