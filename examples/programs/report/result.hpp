#pragma once

#include <optional>

#include "report/curve/curve.hpp"
#include "report/yield.hpp"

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
  /// That of --within.
  std::optional<bquad::Interval> limit{};
  /// For a chart of a curve: those of its band's quantiles that were not asked for.
  Answers band{};
};

/// All that is reported of a fit.
struct Findings {
  std::vector<Result> results;
  std::optional<Yield> yield{};
  std::optional<Curve> curve{};

  [[nodiscard]] bool is_long_curve() const { return curve && curve->is_long(); }
  [[nodiscard]] std::vector<std::string> targets() const;
  /// Such as "day1 to day120".
  [[nodiscard]] std::string span_text() const;
};

/// With the surrogate's integral and members, and the answers to the questions. `warnings` are the
/// program's own.
Result make_result(std::string target, const std::vector<std::string>& inputs,
                   const bquad::Surrogate& surrogate, const InputLaw& law,
                   const Questions& questions, const std::vector<bquad::Warning>& warnings);

std::string text_report(const Result& result, std::optional<double> true_value);

std::string yield_text(const Yield& yield);

/// With each target's predictions, if `points` is not null.
void print_json(const Findings& findings, PointsFile* points);

/// Such as "load = 45, metal = brass"; empty if no input is held.
std::string held_text(const Result& result);

/// How a region on the sphere was weighted.
std::string sphere_text(const bquad::Region& region);

/// The integral's 95% interval, to the digits that its sd supports.
std::string interval_text(const bquad::Estimate& estimate);

}  // namespace programs
