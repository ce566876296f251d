#pragma once

#include <optional>

#include "report/answers.hpp"

namespace programs {

class PointsFile;

/// Of the labels in a text report.
inline constexpr int label_width = 17;

/// The data, or a sample of them, with what the other rows predict for each.
struct PlottedRows {
  Matrix x;
  Vector y;
  Vector held_out;
};

PlottedRows plotted_rows(const bquad::Surrogate& surrogate);

/// All that is reported of one target.
struct Result {
  std::string target;
  std::vector<std::string> inputs;
  bquad::Surrogate surrogate;
  const InputLaw* law = nullptr;
  /// These four are times the law's factor.
  bquad::Estimate estimate;
  std::vector<bquad::MemberSummary> members;
  std::vector<bquad::LevelSummary> levels;
  double plain_average = 0;
  /// The rows that lacked a value.
  Index skipped = 0;
  Answers answers;
  /// Empty unless a plot is wanted.
  PlottedRows rows;
  /// What the table calls each of `levels`, and whether their priorities allow for costs.
  std::vector<double> level_numbers{};
  bool has_costs = false;
};

/// With the surrogate's integral and members, and the answers to the questions. `warnings` are the
/// program's own.
Result make_result(std::string target, const std::vector<std::string>& inputs,
                   const bquad::Surrogate& surrogate, const InputLaw& law,
                   const Questions& questions, const std::vector<bquad::Warning>& warnings);

std::string text_report(const Result& result, std::optional<double> true_value);

/// With each target's predictions, if `points` is not null.
void print_json(const std::vector<Result>& results, PointsFile* points);

/// How a region on the sphere was weighted.
std::string sphere_text(const bquad::Region& region);

/// The integral's 95% interval, to the digits that its sd supports.
std::string interval_text(const bquad::Estimate& estimate);

}  // namespace programs
