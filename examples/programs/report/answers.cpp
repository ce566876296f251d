#include "report/answers.hpp"

#include <algorithm>
#include <numeric>

#include "text/digits.hpp"

namespace programs {

void ask(const bquad::Surrogate& surrogate, const Questions& questions, Answers& answers) {
  const auto noted = [&](bquad::Quantity quantity) {
    for (const bquad::Warning& warning : quantity.warnings) {
      if (std::none_of(
              answers.warnings.begin(), answers.warnings.end(),
              [&](const bquad::Warning& known) { return known.message == warning.message; })) {
        answers.warnings.push_back(warning);
      }
    }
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
  if (questions.shapley) {
    answers.shapley = surrogate.shapley();
  }
}

QuantityText::QuantityText(const bquad::Quantity& quantity, double least_error) {
  const auto [lower, upper] = quantity.interval(0.95);
  const double error = std::max((upper - lower) / 2, least_error);
  // A far tail's probability is printed even if its interval dwarfs it.
  const bool dwarfed =
      least_error == 0 && lower >= 0 && quantity.value > 0 && quantity.value < error / 10;
  value = dwarfed ? roughly(quantity.value, 1) : supported_text(quantity.value, error);
  interval = (dwarfed ? roughly(lower, 1) : supported_text(lower, error)) + " to " +
             supported_text(upper, error);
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
