#pragma once

#include <bquad/analysis/surrogate.hpp>
#include <optional>

#include "table.hpp"

namespace programs {

/// The data, or a sample of them, with what the other rows predict for each.
struct PlottedRows {
  Matrix x;
  Vector y;
  Vector held_out;
};

/// All that is reported of one target.
struct Result {
  std::string target;
  std::vector<std::string> inputs;
  bquad::Surrogate surrogate;
  bquad::Estimate estimate;
  /// Times the measure's mass, so that it compares with the estimate.
  double plain_average = 0;
  /// Empty unless a plot is wanted.
  PlottedRows rows;
};

std::string text_report(const Result& result, std::optional<double> true_value);
std::string json_report(const std::vector<Result>& results);
std::string svg_plot(const std::vector<Result>& results, std::optional<double> true_value);

/// With each invalid byte replaced.
std::string valid_utf8(const std::string& text);

}  // namespace programs
