#include "inputs/side_columns.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace programs {
namespace {

/// A column with more values holds something else, and the work grows as their square.
constexpr std::size_t most_levels = 16;

std::vector<std::string> side_names(const SideOptions& side) {
  std::vector<std::string> names;
  for (const std::string& text : side.gradients) {
    const Assignment assignment = parse_assignment(text);
    require(!assignment.column.empty() && !assignment.value.empty(), "--gradient is ",
            in_quotes(text), ", but must be INPUT=COLUMN, as in load=dstress_dload");
    names.push_back(assignment.value);
  }
  if (!side.level.empty()) {
    names.push_back(side.level);
  }
  return names;
}

}  // namespace

std::string SideOptions::first_flag() const {
  return !gradients.empty() ? "--gradient" : (level.empty() ? "" : "--level");
}

ColumnOptions without_side_columns(ColumnOptions options, const SideOptions& side,
                                   const Table& table) {
  std::set<Index> seen;
  for (const std::string& name : side_names(side)) {
    const Index column = table.column(name);
    const auto is_among = [&](const std::vector<std::string>& names) {
      return std::any_of(names.begin(), names.end(),
                         [&](const std::string& each) { return table.find(each) == column; });
    };
    require(seen.insert(column).second && !is_among(options.targets) && !is_among(options.inputs),
            "the column ", in_quotes(table.names()[column]), " is named twice");
    if (!is_among(options.ignored)) {
      options.ignored.push_back(name);
    }
  }
  return options;
}

SideColumns::SideColumns(const SideOptions& options, const Table& table, const Inputs& inputs)
    : table_(table), inputs_(inputs.size()) {
  for (const auto& [axis, name] : inputs.assign("--gradient", options.gradients)) {
    gradient_axes_.push_back(axis);
    gradient_columns_.push_back(table.column(name));
  }
  if (!options.level.empty()) {
    level_column_ = table.column(options.level);
  }
  for (const std::string& text : options.costs) {
    const Assignment assignment = parse_assignment(text);
    const std::optional<double> number = parse_number(assignment.column);
    const std::optional<double> cost = parse_number(assignment.value);
    require(number && cost && std::isfinite(*number), "--cost is ", in_quotes(text),
            ", but must be LEVEL=COST with two numbers, as in 2=100");
    require(costs_.emplace(*number, require_positive("--cost", *cost)).second,
            "--cost is given twice for level ", *number);
  }
}

std::vector<Index> SideColumns::columns() const {
  std::vector<Index> all = gradient_columns_;
  if (level_column_) {
    all.push_back(*level_column_);
  }
  return all;
}

Vector SideColumns::levels_of(const Matrix& side) const {
  return level_column_ ? Vector(side.rightCols(1)) : Vector::Zero(side.rows());
}

std::vector<double> SideColumns::level_numbers(const Matrix& side) const {
  const Vector each = levels_of(side);
  const std::set<double> numbers(each.begin(), each.end());
  require(numbers.size() <= most_levels, "the column of --level has ", numbers.size(),
          " different values, but there can be at most ", most_levels, " levels");
  for (const auto& [number, cost] : costs_) {
    require(numbers.contains(number), "--cost names level ", number, ", but no row of ",
            table_.file_name(), " has that level");
  }
  for (const double number : numbers) {
    require(costs_.empty() || costs_.contains(number), "--cost is not given for level ", number,
            "; give it for every level, or for none");
  }
  return {numbers.begin(), numbers.end()};
}

bquad::Level SideColumns::level(double number, const Matrix& x, const Vector& y,
                                const Matrix& side) const {
  const Vector levels = levels_of(side);
  std::vector<Index> rows;
  for (Index row = 0; row < levels.size(); ++row) {
    if (levels[row] == number) {
      rows.push_back(row);
    }
  }
  require(rows.size() > 1, "level ", number, " of ", table_.file_name(), " has ",
          rows.empty() ? "no rows" : "1 row", " with a value, but each level needs at least 2");
  bquad::Level found{x(rows, Eigen::indexing::all), y(rows),
                     costs_.empty() ? 1 : costs_.at(number)};
  if (!gradient_axes_.empty()) {
    const Matrix slopes = side.leftCols(std::ssize(gradient_axes_))(rows, Eigen::indexing::all);
    found.gradients.setConstant(slopes.rows(), inputs_, empty_value);
    found.gradients(Eigen::indexing::all, gradient_axes_) =
        Matrix(slopes.array().isFinite().select(slopes, empty_value));
  }
  return found;
}

}  // namespace programs
