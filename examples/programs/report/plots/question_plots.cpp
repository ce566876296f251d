#include "report/plots/question_plots.hpp"

#include <set>

namespace programs {
namespace {

/// A curve covers all but this much of each tail.
constexpr double plotted_tail = 0.005;

/// Each costs as much as a few thousand predictions.
constexpr Index main_effect_values = 17;

constexpr Index density_bars = 40;
constexpr Index thresholds_in_bar = 2;

/// Quantities along a curve, with their 95% intervals.
struct BandedCurve {
  BandedCurve(Vector places, const std::vector<bquad::Quantity>& quantities)
      : x(std::move(places)), value(x.size()), lower(x.size()), upper(x.size()) {
    for (Index i = 0; i < x.size(); ++i) {
      const bquad::Interval interval = quantities[i].interval(0.95);
      value[i] = quantities[i].value;
      lower[i] = interval.lower;
      upper[i] = interval.upper;
    }
  }

  [[nodiscard]] Panel drawn_on(Panel panel) const {
    panel.band(x, lower, upper);
    panel.line(x, value, curve_style);
    return panel;
  }

  Vector x;
  Vector value;
  Vector lower;
  Vector upper;
};

/// A bar for each input.
struct Bars {
  std::string name;
  std::string colour;
  std::vector<bquad::Quantity> shares;
};

/// In the order of the first of one or two sets of bars.
Panel shares_panel(const std::string& title, const Result& result, const std::vector<Bars>& sets) {
  constexpr std::size_t most_inputs = 12;
  constexpr int row_height = 40;
  std::vector<Index> inputs = by_importance(sets[0].shares);
  inputs.resize(std::min(inputs.size(), most_inputs));
  const int rows = static_cast<int>(inputs.size()) + 1;
  const double longest = std::max(sets[0].shares[inputs[0]].interval().upper, 0.1);
  // The vertical unit is a pixel, down from 0.
  Panel panel(title, {"share of the variance", 0, std::min(1.1 * longest, 1.0)},
              {"", -1.0 * rows * row_height, 0}, {}, Panel::margins + rows * row_height);
  double top = 0;
  for (const Index input : inputs) {
    panel.note(top - 15, result.inputs[input], "#111");
    for (double bar = top - 20; const Bars& set : sets) {
      const auto [lower, upper] = set.shares[input].interval(0.95);
      panel.cell(0, bar - 8, set.shares[input].value, bar, set.colour);
      panel.line(Vector{{lower, upper}}, Vector::Constant(2, bar - 4), "stroke='#111'");
      bar -= 10;
    }
    top -= row_height;
  }
  for (const Bars& set : sets) {
    panel.note(top - 18, "■ " + set.name, set.colour);
    top -= 15;
  }
  return panel;
}

/// The finite ends of --within, and the thresholds of --above and --below.
std::vector<double> marked_limits(const Result& result) {
  std::set<double> limits;
  if (result.limit) {
    limits = {result.limit->lower, result.limit->upper};
  }
  for (const ProbabilityAnswer& answer : result.answers.probabilities) {
    limits.insert(answer.threshold);
  }
  std::erase_if(limits, [](double limit) { return !std::isfinite(limit); });
  return {limits.begin(), limits.end()};
}

/// The probability between each few thresholds, as a bar, which shows a floor or a step as it is.
Panel density_panel(const Axis& across, const BandedCurve& below,
                    const std::vector<double>& limits) {
  constexpr std::size_t most_limits_named = 4;
  constexpr double line_height = 0.08;
  const Index bars = (below.x.size() - 1) / thresholds_in_bar;
  Vector shares(bars);
  for (Index bar = 0; bar < bars; ++bar) {
    shares[bar] = std::max(
        below.value[(bar + 1) * thresholds_in_bar] - below.value[bar * thresholds_in_bar], 0.0);
  }
  const std::size_t named = std::min(limits.size(), most_limits_named);
  const double top = 1.05 + line_height * static_cast<double>(named);
  Panel panel(limits.empty() ? "Density" : "Density, with the limits", across, {"", 0, top});
  for (Index bar = 0; bar < bars; ++bar) {
    if (shares[bar] > 0) {
      panel.cell(below.x[bar * thresholds_in_bar], 0, below.x[(bar + 1) * thresholds_in_bar],
                 shares[bar] / shares.maxCoeff(), "#6baed6");
    }
  }
  for (std::size_t i = 0; i < limits.size(); ++i) {
    const bool is_visible = across.lower <= limits[i] && limits[i] <= across.upper;
    if (is_visible) {
      panel.line(Vector::Constant(2, limits[i]), Vector{{0, 1.02}}, limit_style);
    }
    if (i < named) {
      panel.note(top - line_height * static_cast<double>(i + 1) + 0.01,
                 "limit at " + exact_text(limits[i]) + (is_visible ? "" : " (off the scale)"),
                 limit_colour);
    }
  }
  return panel;
}

}  // namespace

std::vector<Panel> distribution_panels(const Result& result) {
  const bquad::Surrogate& surrogate = result.surrogate;
  const std::vector<double> limits = marked_limits(result);
  Vector ends{{surrogate.quantile(plotted_tail).value, surrogate.quantile(1 - plotted_tail).value}};
  // The axis reaches a limit, unless that would squeeze the distribution to less than a third.
  const double lowest = ends[0];
  const double highest = ends[1];
  const double span = highest - lowest;
  const bquad::Interval reach{ends[0] - span, ends[1] + span};
  for (const double limit : limits) {
    if (reach.lower <= limit && limit <= reach.upper) {
      ends = Vector{{std::min(ends[0], limit), std::max(ends[1], limit)}};
    }
  }
  const Axis across = Axis::around(result.target, {ends});
  // One bar starts at the low quantile, so that none reaches below a floor of the values.
  const double bar = (across.upper - across.lower) / (density_bars - 1);
  const double start = lowest - bar * std::ceil((lowest - across.lower) / bar);
  const Vector thresholds =
      Vector::LinSpaced(density_bars * thresholds_in_bar + 1, start, start + density_bars * bar);
  std::vector<bquad::Quantity> chances;
  for (const double threshold : thresholds) {
    // A farther tail would not show, and would cost more than all the rest.
    if (lowest < threshold && threshold <= highest) {
      chances.push_back(surrogate.probability_below(threshold));
    } else {
      chances.emplace_back().value = threshold > highest ? 1 - plotted_tail : plotted_tail;
    }
  }
  const BandedCurve below(thresholds, chances);
  return {density_panel(across, below, limits),
          below.drawn_on(
              {"Distribution, with its 95% band", across, {"probability of a lower value", 0, 1}})};
}

Panel indices_panel(const Result& result, const bquad::Sensitivity& sensitivity) {
  return shares_panel(
      "Sobol indices, with 95% intervals", result,
      {{"total", "#2171b5", sensitivity.total}, {"first-order", "#d94801", sensitivity.first}});
}

Panel shapley_panel(const Result& result, const std::vector<bquad::Quantity>& effects) {
  return shares_panel("Shapley effects, with 95% intervals", result,
                      {{"Shapley effect", "#2171b5", effects}});
}

std::vector<Index> important_inputs(const bquad::Sensitivity& sensitivity) {
  constexpr double important_share = 0.02;
  constexpr std::size_t most_inputs = 8;
  std::vector<Index> inputs = by_importance(sensitivity.total);
  inputs.resize(std::min(inputs.size(), most_inputs));
  std::erase_if(inputs,
                [&](Index input) { return sensitivity.total[input].value < important_share; });
  return inputs;
}

std::vector<Panel> main_effect_panels(const Result& result, std::vector<Index> inputs) {
  const std::map<Index, MeasureSpec>& specs = result.law->specs;
  std::erase_if(inputs, [&](Index input) {
    return !specs.contains(input) || !specs.at(input).levels.empty();
  });
  std::vector<BandedCurve> curves;
  Vector ends = Vector::Constant(2, result.estimate.mean / result.law->factor);
  for (const Index input : inputs) {
    const bquad::Marginal& marginal = specs.at(input).marginal;
    const Vector values = Vector::LinSpaced(main_effect_values, marginal.quantile(plotted_tail),
                                            marginal.quantile(1 - plotted_tail));
    const BandedCurve& curve =
        curves.emplace_back(values, result.surrogate.main_effect(input, values));
    ends = Vector{
        {std::min(ends[0], curve.lower.minCoeff()), std::max(ends[1], curve.upper.maxCoeff())}};
  }
  std::vector<Panel> panels;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    panels.push_back(curves[i].drawn_on({"Main effect, with its 95% band",
                                         Axis::around(result.inputs[inputs[i]], {curves[i].x}, 0)
                                             .coded(result.law->codings[inputs[i]]),
                                         Axis::around("mean of " + result.target, {ends})}));
  }
  return panels;
}

}  // namespace programs
