#pragma once

// The tables that cases.py writes.

#include <nlohmann/json.hpp>

#include "inputs/specs.hpp"

namespace tables {

using Json = nlohmann::json;

inline bquad::Matrix matrix_of(const Json& rows) {
  bquad::Matrix values(rows.size(), rows[0].size());
  for (bquad::Index row = 0; row < values.rows(); ++row) {
    for (bquad::Index column = 0; column < values.cols(); ++column) {
      values(row, column) = rows[row][column];
    }
  }
  return values;
}

inline bquad::Matrix rows_of(const Json& table) { return matrix_of(table["rows"]); }

/// Independent inputs, some of which may be integrated over an interval and not averaged.
struct TableMeasure : bquad::Independent {
  double volume = 1;

  [[nodiscard]] double mass() const { return volume; }
};

inline TableMeasure measure_of(const Json& table) {
  std::vector<bquad::Marginal> marginals;
  double volume = 1;
  for (const Json& text : table["measures"]) {
    const programs::MeasureSpec spec = programs::parse_measure(text);
    marginals.push_back(spec.marginal);
    volume *= spec.mass;
  }
  return {bquad::Independent(marginals), volume};
}

/// Scores the spread, the 95% quantile and the total indices, beside sparse polynomial chaos.
void print_questions(const Json& all, bool each);

/// Scores the answers about the output of each simulator or population, and its predictions.
void print_outputs(const Json& all);

}  // namespace tables
