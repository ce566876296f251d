#pragma once

// The tables that cases.py writes.

#include <nlohmann/json.hpp>

#include "specs.hpp"

namespace tables {

using Json = nlohmann::json;

inline bquad::Matrix rows_of(const Json& table) {
  const Json& rows = table["rows"];
  bquad::Matrix values(rows.size(), rows[0].size());
  for (bquad::Index row = 0; row < values.rows(); ++row) {
    for (bquad::Index column = 0; column < values.cols(); ++column) {
      values(row, column) = rows[row][column];
    }
  }
  return values;
}

inline programs::ProductMeasure measure_of(const Json& table) {
  std::vector<programs::MeasureSpec> axes;
  for (const Json& spec : table["measures"]) {
    axes.push_back(programs::parse_measure(spec));
  }
  return programs::product_measure(axes);
}

/// Scores the spread, the 95% quantile and the total indices, beside sparse polynomial chaos.
void print_questions(const Json& all, bool each);

}  // namespace tables
