#pragma once

// Decimal marks and thousands separators. 0.5, 0,5 and 1,323.99 have one reading each. 1.039 and
// 1,039 have two, so other numbers or a flag must settle them.

#include <optional>
#include <string>
#include <string_view>

#include "table/hints.hpp"

namespace programs {

/// Whether it is a number with either decimal mark, or a percentage.
bool looks_numeric(std::string_view field);

/// How one column writes its numbers, as far as they have shown.
class Notation {
 public:
  Notation(const FormatHints& hints, char separator);

  void observe(std::string_view field);

  /// Takes note of the decimal mark that another column of the table has shown.
  void observe(const Notation& neighbour);

  /// Nothing, if it is no number. Throws, with the way out, if it could be two, or if it has the
  /// other decimal mark.
  std::optional<double> read(std::string_view field);

  [[nodiscard]] bool has_decimal_commas() const { return mark_ == ',' || neighbours_ == ","; }

 private:
  /// Whether that mark is decimal in a field that has two readings; nothing if that is not settled.
  [[nodiscard]] std::optional<bool> marks_decimals(char mark) const;
  [[noreturn]] void refuse(std::string_view field) const;

  char separator_;
  char stated_ = 0;
  /// The decimal marks of the other columns.
  std::string neighbours_;

  // What this column has shown.
  char mark_ = 0;
  bool groups_by_marks_ = false;
  bool has_plain_thousands_ = false;
  double largest_whole_ = 0;
  /// The least of the fields that have two readings, as a decimal.
  std::string least_ambiguous_;
  bool has_read_ambiguous_ = false;
};

}  // namespace programs
