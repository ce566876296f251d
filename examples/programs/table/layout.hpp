#pragma once

// Working out how a table is written, from its first lines.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "table/missing.hpp"

namespace programs {

inline constexpr std::size_t most_columns = 4096;

/// What the user says where a file is ambiguous.
struct FormatHints {
  std::optional<bool> has_header{};
  bool decimal_comma = false;
  MissingRules missing{};
  /// Names that the user expects to find in the header.
  std::vector<std::string> names{};
};

struct NumberedLine {
  std::size_t number = 0;
  std::string text;
};

struct Layout {
  char separator = ',';
  bool decimal_comma = false;
  /// One for each field of a row. It is empty for a row label or an unused field, which is no
  /// column.
  std::vector<std::string> names;
  bool has_header = false;
  /// Lines before this one are titles, comments or the header.
  std::size_t first_row = 0;
};

/// The length of the sign, such as # or %, that makes this line a comment; 0 if it is none.
std::size_t comment_sign_length(std::string_view line);

/// A comment, or a row with nothing in it.
bool is_ignorable(std::string_view line);

/// Throws, naming the line, where more than one reading is possible.
Layout detect_layout(const std::vector<NumberedLine>& lines, const FormatHints& hints);

}  // namespace programs
