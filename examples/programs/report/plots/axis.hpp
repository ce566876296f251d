#pragma once

// An axis of a chart, and ticks whose labels are always short.

#include <string>
#include <utility>
#include <vector>

#include "table/table.hpp"

namespace programs {

struct Axis {
  /// An axis with no name has no ticks.
  std::string label;
  double lower = 0;
  double upper = 1;
  /// Dates are days since 1970, and times are fractions of a day.
  Coding::Kind kind = Coding::Kind::number;

  /// One that holds the values, with a margin.
  static Axis around(std::string label, std::initializer_list<Vector> sets, double margin = 0.04);

  /// The same axis, for values that are written so.
  [[nodiscard]] Axis coded(const Coding& coding) &&;

  /// From 0 at the lower end to 1 at the upper, and clamped there.
  [[nodiscard]] double share(double value) const;
};

struct Ticks {
  explicit Ticks(const Axis& axis);

  /// Round values within the axis, with their labels.
  std::vector<std::pair<double, std::string>> marks;
  /// How a label gives its value, such as "value = tick + 3". Empty if it is the value, as it
  /// is unless the axis is very narrow for its distance from 0.
  std::string rule;

 private:
  void mark_numbers(double lower, double upper);
  void mark_months(double lower, double upper);
  void mark_days(double lower, double upper);
  void mark_minutes(double lower, double upper);
};

}  // namespace programs
