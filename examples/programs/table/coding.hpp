#pragma once

// How a column's text stands for numbers.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "table/date_text.hpp"

namespace programs {

class Coding {
 public:
  /// A label is any text, and takes the next code when it is first met.
  enum class Kind : std::uint8_t { number, date, time, category, label };

  explicit Coding(Kind kind = Kind::number) : kind_(kind) {}

  /// Throws if a name is repeated.
  explicit Coding(std::vector<std::string> categories);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] const std::vector<std::string>& categories() const { return names_; }

  /// Such as "dates".
  [[nodiscard]] std::string description() const;

  /// Nothing, if the field is not of this kind. Throws if it is an impossible or ambiguous date.
  /// Its body is in values/column.cpp, since the reports must build with no parser of dates.
  std::optional<double> read(std::string_view field, bool decimal_comma,
                             DayOrder order = DayOrder::unknown);

  /// Nothing, if the field names none of the categories.
  [[nodiscard]] std::optional<double> category_code(std::string_view field,
                                                    bool decimal_comma = false) const;

  /// Text that reads back as the value.
  [[nodiscard]] std::string text_of(double value) const;

 private:
  Kind kind_;
  std::vector<std::string> names_;
  std::map<std::string, double, std::less<>> codes_;
};

}  // namespace programs
