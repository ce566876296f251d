#pragma once

#include <optional>

#include "answers.hpp"

namespace programs {

class PointsFile;

/// The half-width of a normal 95% interval.
inline constexpr double sds_for_95 = 1.959963984540054;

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
  /// Whether the measure is a probability distribution.
  bool is_mean = true;
  Answers answers;
  /// Empty unless a plot is wanted.
  PlottedRows rows;
};

std::string text_report(const Result& result, std::optional<double> true_value);

/// With each target's predictions, if `points` is not null.
void print_json(const std::vector<Result>& results, PointsFile* points);

/// The integral's 95% interval, to the digits that its sd supports.
std::string interval_text(const bquad::Estimate& estimate);

/// With each invalid byte replaced.
std::string valid_utf8(const std::string& text);

}  // namespace programs
