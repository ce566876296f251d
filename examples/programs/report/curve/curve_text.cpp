#include "report/curve/curve_text.hpp"

#include <algorithm>

#include "text/digits.hpp"
#include "text/printable.hpp"

namespace programs {
namespace {

/// A table that takes its header from the first row's cells.
class LabelledRows {
 public:
  void start(const std::string& output) {
    rows_.emplace_back();
    add("output", output);
  }

  void add(const std::string& label, const std::string& cell) {
    if (rows_.size() == 2) {
      rows_[0].push_back(label);
    }
    rows_.back().push_back(cell);
  }

  void add(const std::string& label, const QuantityText& shown) {
    add(label, shown.value + " (" + shown.interval + ")");
  }

  [[nodiscard]] const TextRows& rows() const { return rows_; }

 private:
  TextRows rows_ = TextRows(1);
};

std::string aligned_text(const TextRows& rows) {
  std::vector<std::size_t> widths(rows[0].size());
  for (const std::vector<std::string>& row : rows) {
    std::ranges::transform(
        row, widths, widths.begin(),
        [](const std::string& cell, std::size_t width) { return std::max(cell.size(), width); });
  }
  std::string lines;
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      lines +=
          "  " + row[i] + (i + 1 < row.size() ? std::string(widths[i] - row[i].size(), ' ') : "\n");
    }
  }
  return lines;
}

}  // namespace

TextRows curve_rows(const Findings& findings, const std::vector<Answers>& answers) {
  LabelledRows table;
  for (std::size_t output = 0; const Result& result : findings.results) {
    const bquad::Estimate& estimate = result.estimate;
    const Answers& own = answers[output++];
    table.start(result.target);
    table.add(result.law->gives_mean() ? "mean" : "integral",
              supported_text(estimate.mean, estimate.sd) + " (" + interval_text(estimate) + ")");
    if (own.spread) {
      table.add("spread", QuantityText(*own.spread));
    }
    for (const auto& [probability, quantity] : own.quantiles) {
      table.add(quantile_name(probability), QuantityText(quantity));
    }
    for (const ProbabilityAnswer& answer : own.probabilities) {
      table.add(answer.label(), QuantityText(answer.quantity));
    }
  }
  return table.rows();
}

std::string curve_text(const Findings& findings, const std::vector<Answers>& answers) {
  const Result& first = findings.results.front();
  const std::string held = held_text(first);
  std::string lines =
      text("Integrals of ", findings.span_text(), " over ", joined(first.inputs),
           held.empty() ? "" : ", given " + held, ", with 95% intervals\n",
           first.law->on_sphere()
               ? "  The region is " + sphere_text(*first.law->region) + "; see --flat\n"
               : "",
           aligned_text(curve_rows(findings, answers)));
  LabelledRows totals;
  LabelledRows effects;
  for (std::size_t output = 0; const Result& result : findings.results) {
    const Answers& own = answers[output++];
    totals.start(result.target);
    effects.start(result.target);
    for (std::size_t input = 0; own.sensitivity && input < result.inputs.size(); ++input) {
      totals.add(result.inputs[input], index_text(own.sensitivity->total[input]));
    }
    for (const GroupAnswer& group : own.groups) {
      totals.add("group " + group.name, index_text(group.total));
    }
    for (std::size_t input = 0; input < own.shapley.size(); ++input) {
      effects.add(result.inputs[input], index_text(own.shapley[input]));
    }
  }
  if (answers[0].sensitivity) {
    lines += "Shares of the variance: total; --json has the first-order ones too\n" +
             aligned_text(totals.rows());
  }
  if (!answers[0].shapley.empty()) {
    lines += "Shares of the variance: Shapley effects\n" + aligned_text(effects.rows());
  }
  return printable(lines);
}

}  // namespace programs
