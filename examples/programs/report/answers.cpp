#include "report/answers.hpp"

#include <algorithm>
#include <numeric>

#include "text/digits.hpp"

namespace programs {

void note_warnings(const std::vector<bquad::Warning>& warnings, Answers& answers) {
  for (const bquad::Warning& warning : warnings) {
    // One about rows is known already, under the table's own numbers for them.
    if (warning.rows.empty() && std::ranges::count(answers.warnings, warning) == 0) {
      answers.warnings.push_back(warning);
    }
  }
}

void ask(const bquad::Surrogate& surrogate, const Questions& questions, Answers& answers) {
  const auto noted = [&](bquad::Quantity quantity) {
    note_warnings(quantity.warnings, answers);
    return quantity;
  };
  if (questions.spread) {
    answers.spread = noted(surrogate.spread());
  }
  for (const double probability : questions.quantiles) {
    answers.quantiles.push_back({probability, noted(surrogate.quantile(probability))});
  }
  const std::optional<bquad::Quantity>& planned = questions.planned_probability;
  for (const double threshold : questions.above) {
    answers.probabilities.push_back(
        {true, threshold, noted(planned ? *planned : surrogate.probability_above(threshold))});
  }
  for (const double threshold : questions.below) {
    answers.probabilities.push_back(
        {false, threshold, noted(planned ? *planned : surrogate.probability_below(threshold))});
  }
  if (questions.sensitivity) {
    answers.sensitivity = surrogate.sensitivity();
  }
  if (!questions.groups.empty()) {
    std::vector<std::vector<Index>> members;
    for (const InputGroup& group : questions.groups) {
      members.push_back(group.inputs);
    }
    const bquad::Sensitivity indices = surrogate.sensitivity(members);
    for (std::size_t i = 0; i < members.size(); ++i) {
      answers.groups.push_back({questions.groups[i].name, indices.first[i], indices.total[i]});
    }
  }
  if (questions.shapley) {
    answers.shapley = surrogate.shapley();
  }
}

QuantityText::QuantityText(double estimate, const bquad::Interval& ends, double least_error) {
  const auto [lower, upper] = ends;
  const double below = std::abs(estimate - lower);
  const double above = std::abs(upper - estimate);
  // The nearer end sets the digits, unless the value is all but on it. A far end needs fewer.
  const double half = (upper - lower) / 2;
  const double fewest = std::min(half, std::abs(estimate)) / 10;
  const double nearer = std::max(std::min(below, above), fewest);
  const double error = std::max(nearer > 0 ? nearer : half, least_error);
  value = supported_text(estimate, error);
  interval = supported_text(lower, std::max(error, below / 10)) + " to " +
             supported_text(upper, std::max(error, above / 10));
}

QuantityText index_text(const bquad::Quantity& index) {
  constexpr double finest_share = 1e-3;
  return QuantityText(index, finest_share);
}

std::string quantile_name(double probability) { return text(100 * probability, "% quantile"); }

std::vector<Index> by_importance(const std::vector<bquad::Quantity>& shares) {
  std::vector<Index> inputs(shares.size());
  std::iota(inputs.begin(), inputs.end(), 0);
  std::stable_sort(inputs.begin(), inputs.end(),
                   [&](Index a, Index b) { return shares[a].value > shares[b].value; });
  return inputs;
}

}  // namespace programs
