#pragma once

// Working out how a table is written, from its first lines.

#include <algorithm>

#include "table/file/records.hpp"
#include "table/layout/cells.hpp"

namespace programs {

struct Layout {
  char separator = ',';
  /// One for each field of a row. It is empty for a row label or an unused field, which is no
  /// column.
  std::vector<std::string> names{};
  /// What each field holds in most rows.
  std::vector<Cell> cells{};
  /// The line that names the columns; 0 if there is none.
  std::size_t names_line = 0;
  /// Lines before this one are titles, comments or the header.
  std::size_t first_row = 0;

  /// The fields that hold text where the rows have numbers or dates.
  [[nodiscard]] std::size_t clashes(const SplitLine& line) const;

  /// Whether the line has a row's fields, with or without its comment sign.
  [[nodiscard]] bool fits(std::string_view line) const;

  [[nodiscard]] std::size_t unused_fields() const {
    return std::count(cells.begin(), cells.end(), Cell::empty);
  }
  [[nodiscard]] bool starts_with_label() const { return !cells.empty() && !is_value(cells[0]); }
};

/// Throws, naming the line, where more than one reading is possible.
Layout detect_layout(const std::deque<Record>& head, const FormatHints& hints);

}  // namespace programs
