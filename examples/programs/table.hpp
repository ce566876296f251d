#pragma once

#include <bquad/core/types.hpp>
#include <deque>

#include "fields.hpp"
#include "layout.hpp"
#include "lines.hpp"

namespace programs {

using bquad::Index;
using bquad::Matrix;
using bquad::Vector;

/// The most values that a program holds in memory from one table.
inline constexpr Index most_values_held = 4'000'000;

/// A table of numbers in a text file, read a block at a time.
class Table {
 public:
  explicit Table(const std::string& path, const FormatHints& hints = {});

  [[nodiscard]] const std::string& file_name() const { return lines_.name(); }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] bool has_header() const { return layout_.has_header; }

  /// By its name, in any letter case, or by its position counting from 1.
  [[nodiscard]] Index column(const std::string& name) const;

  /// The next rows of these columns: `most_rows` of them, or fewer at the end. An empty field of
  /// the column `may_be_empty` reads as NaN.
  Matrix read(const std::vector<Index>& columns, Index most_rows, Index may_be_empty = -1);

  /// All that is left; throws if that passes `most_values`.
  Matrix read_all(const std::vector<Index>& columns, Index most_values = most_values_held,
                  Index may_be_empty = -1);

  [[nodiscard]] bool can_rewind() const { return lines_.can_rewind(); }
  [[nodiscard]] double fraction() const { return lines_.fraction(); }
  void rewind();

 private:
  std::optional<std::string_view> next_record();
  std::optional<std::string_view> next_row();
  [[nodiscard]] double number(std::string_view field, Index column) const;

  Lines lines_;
  Layout layout_;
  Splitter splitter_;
  std::vector<std::string> names_;
  std::vector<std::size_t> fields_;  // of each column
  std::deque<NumberedLine> looked_at_;
  NumberedLine current_;
};

}  // namespace programs
