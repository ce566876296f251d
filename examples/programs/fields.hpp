#pragma once

// Splitting a line into fields, and reading and writing one field.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace programs {

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

/// With one space for each run of blanks, and none at the ends.
std::string single_spaced(std::string_view text);

/// Also reads a leading plus sign, Fortran's exponent and, if asked, a decimal comma.
std::optional<double> parse_number(std::string_view text, bool decimal_comma = false);

/// The shortest text that reads back as the same double.
std::string exact_text(double value);

/// Quoted where it must be, and kept from being run as a spreadsheet formula.
std::string csv_field(const std::string& text);

/// The user's text, cut short and made safe to print.
std::string in_quotes(std::string_view text);

std::string joined(const std::vector<std::string>& names);

/// Splits lines at a separator. A space stands for any run of blanks.
class Splitter {
 public:
  explicit Splitter(char separator = ',') : separator_(separator) {}

  [[nodiscard]] char separator() const { return separator_; }

  /// Valid until the next call, and while the line is.
  const std::vector<std::string_view>& operator()(std::string_view line);

 private:
  void split_quoted(std::string_view line);

  char separator_;
  std::vector<std::string_view> fields_;
  std::vector<std::string> unquoted_;
};

}  // namespace programs
