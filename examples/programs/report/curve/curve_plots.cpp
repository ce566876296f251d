#include "report/curve/curve_plots.hpp"

#include <algorithm>
#include <array>

namespace programs {
namespace {

constexpr std::array band_probabilities{0.05, 0.95};

/// Okabe and Ito's, which colour-blind readers can tell apart.
constexpr std::array layer_colours{"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                   "#56b4e9", "#d55e00", "#f0e442"};

Vector positions_of(const Curve& curve, const std::vector<std::size_t>& outputs) {
  Vector x(std::ssize(outputs));
  for (Index i = 0; i < x.size(); ++i) {
    x[i] = curve.positions[outputs[i]];
  }
  return x;
}

std::vector<bquad::Quantity> shares_of(const Result& result) {
  const Answers& answers = result.answers;
  if (result.law->is_independent) {
    return (answers.sensitivity ? *answers.sensitivity : result.surrogate.sensitivity()).first;
  }
  return answers.shapley.empty() ? result.surrogate.shapley() : answers.shapley;
}

/// In order, and evenly thinned unless their shares are known already.
std::vector<std::size_t> outputs_with_shares(const Findings& findings) {
  constexpr std::size_t most_positions = 31;
  const Result& first = findings.results[0];
  std::vector<std::size_t> all = findings.curve->order();
  if (all.size() <= most_positions ||
      (first.law->is_independent ? first.answers.sensitivity.has_value()
                                 : !first.answers.shapley.empty())) {
    return all;
  }
  std::vector<std::size_t> some;
  for (std::size_t i = 0; i < most_positions; ++i) {
    some.push_back(all[i * (all.size() - 1) / (most_positions - 1)]);
  }
  return some;
}

}  // namespace

void ask_band(Result& result) {
  Questions more;
  for (const double probability : band_probabilities) {
    if (result.law->volume == 1 && std::ranges::count(result.answers.quantiles, probability,
                                                      &QuantileAnswer::probability) == 0) {
      more.quantiles.push_back(probability);
    }
  }
  ask(result.surrogate, more, result.band);
}

std::vector<Answers> band_answers(const Findings& findings) {
  std::vector<Answers> all;
  for (const Result& result : findings.results) {
    Answers& answers = all.emplace_back(result.answers);
    std::ranges::copy(result.band.quantiles, std::back_inserter(answers.quantiles));
    note_warnings(result.band.warnings, answers);
  }
  return all;
}

bquad::Interval band_of(const Answers& answers) {
  const auto at = [&](double probability) {
    return std::ranges::find(answers.quantiles, probability, &QuantileAnswer::probability)
        ->quantity.value;
  };
  return {at(band_probabilities[0]), at(band_probabilities[1])};
}

Panel band_panel(const Findings& findings, const std::vector<Answers>& answers) {
  const InputLaw& law = *findings.results[0].law;
  const bool has_band = law.volume == 1;
  const std::vector<std::size_t> order = findings.curve->order();
  const Vector x = positions_of(*findings.curve, order);
  Vector mean(x.size());
  Vector lower(x.size());
  Vector upper(x.size());
  std::vector<std::pair<double, double>> limits;
  for (Index i = 0; i < x.size(); ++i) {
    const Result& result = findings.results[order[i]];
    const bquad::Interval band =
        has_band ? band_of(answers[order[i]]) : result.estimate.interval(0.95);
    mean[i] = result.estimate.mean / (has_band ? law.factor : 1);
    lower[i] = band.lower;
    upper[i] = band.upper;
    if (result.limit) {
      limits.insert(limits.end(), {{x[i], result.limit->lower}, {x[i], result.limit->upper}});
    }
  }
  // The axis reaches a limit, unless that would squeeze the band to less than a third.
  const Axis own = Axis::around("", {mean, lower, upper}, 1);
  std::erase_if(limits, [&](const auto& limit) {
    return limit.second < own.lower || limit.second > own.upper;
  });
  Vector ends = mean.head(1).replicate(2, 1);
  for (const auto& [position, limit] : limits) {
    ends = Vector{{std::min(ends[0], limit), std::max(ends[1], limit)}};
  }
  Panel panel(has_band ? "The mean, and the 5% to 95% band" : "The integral, with its 95% interval",
              Axis::around(findings.curve->axis, {x}, 0),
              Axis::around(findings.span_text(), {mean, lower, upper, ends}));
  panel.band(x, lower, upper);
  panel.line(x, mean, curve_style);
  for (const auto& [position, limit] : limits) {
    panel.dot(position, limit, text("fill='", limit_colour, "'"));
  }
  return panel;
}

SharesChart shares_chart(const Findings& findings) {
  const Result& first = findings.results[0];
  const std::vector<std::size_t> outputs = outputs_with_shares(findings);
  const Vector x = positions_of(*findings.curve, outputs);
  Matrix shares(x.size(), std::ssize(first.inputs));
  for (Index i = 0; i < x.size(); ++i) {
    for (Index input = 0; const bquad::Quantity& share : shares_of(findings.results[outputs[i]])) {
      shares(i, input++) = std::max(share.value, 0.0);
    }
    shares.row(i) /= std::max(shares.row(i).sum(), 1.0);
  }
  std::vector<bquad::Quantity> overall(first.inputs.size());
  for (Index input = 0; input < shares.cols(); ++input) {
    overall[input].value = shares.col(input).sum();
  }
  SharesChart chart{{first.law->is_independent ? "First-order indices" : "Shapley effects",
                     Axis::around(findings.curve->axis, {x}, 0),
                     {"share of the variance", 0, 1}},
                    {}};
  Vector below = Vector::Zero(x.size());
  const auto stack = [&](const Vector& above, const std::string& name, const char* colour) {
    chart.panel.band(x, std::exchange(below, above), above, colour);
    chart.key.emplace_back(name, colour);
  };
  for (const Index input : by_importance(overall)) {
    if (chart.key.size() == layer_colours.size()) {
      stack(shares.rowwise().sum(), "the other inputs", "#737373");
      break;
    }
    if (!first.law->held.contains(input)) {
      stack(below + shares.col(input), first.inputs[input], layer_colours.at(chart.key.size()));
    }
  }
  stack(Vector::Ones(x.size()),
        first.law->is_independent ? "inputs together, or scatter" : "scatter", "#d9d9d9");
  return chart;
}

}  // namespace programs
