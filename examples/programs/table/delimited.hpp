#pragma once

// Splitting a line into fields, and quoting a field so that it stays one.

#include <string>
#include <string_view>
#include <vector>

namespace programs {

/// The length of the sign, such as # or %, that may make this line a comment; 0 if it has none.
std::size_t comment_sign_length(std::string_view line);

/// Quoted where it must be, and kept from being run as a spreadsheet formula.
std::string csv_field(const std::string& text);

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
