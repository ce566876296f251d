#pragma once

#include "table/coding.hpp"
#include "table/values/dates.hpp"
#include "table/values/notation.hpp"

namespace programs {

/// Turns one column's fields into values.
class Column {
 public:
  /// It holds dates or times if most of its leading fields do, and otherwise numbers.
  Column(const std::vector<std::string>& leading, Notation notation);

  [[nodiscard]] const Coding& coding() const { return coding_; }
  void set_coding(Coding coding) { coding_ = std::move(coding); }
  [[nodiscard]] Notation& notation() { return notation_; }

  /// Whether most of the leading fields that hold anything are numbers or dates.
  [[nodiscard]] bool has_values() const { return has_values_; }

  /// One of the leading fields, if they are text and none is a number or a date.
  [[nodiscard]] const std::optional<std::string>& text_example() const { return text_example_; }

  /// Nothing, if the field is not of the column's kind. Throws if it is impossible or ambiguous.
  std::optional<double> read(std::string_view field);

  /// Why `read` gave nothing, and what to do.
  [[nodiscard]] std::string complaint_about(std::string_view field) const;

 private:
  Coding coding_;
  Notation notation_;
  DayOrder order_ = DayOrder::unknown;
  bool has_values_ = false;
  std::optional<std::string> text_example_;
};

}  // namespace programs
