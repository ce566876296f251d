#pragma once

#include <deque>

#include "table/file/lines.hpp"

namespace programs {

/// A line that is not blank, or the lines that a quoted field spans, joined by spaces.
struct Record {
  std::size_t number = 0;
  std::string text;
  /// Where each line but the first starts in the text.
  std::vector<std::size_t> breaks{};
  bool follows_blank = false;
  bool has_line_end = true;
};

/// A line of nothing, or of empty fields.
bool is_blank(std::string_view line);

/// A line of dashes, as under a header, or the fence around a table in Markdown.
bool is_rule(std::string_view line);

/// A comment, or a row with nothing in it.
bool is_ignorable(std::string_view line);

/// The records of a file, with a view of those to come.
class Records {
 public:
  Records(const std::string& path, const FormatHints& hints) : lines_(path, hints) {}

  /// False at the end.
  bool next(Record& record);

  /// The record that follows `skipped` others, which is kept for `next`; null past the end.
  const Record* peek(std::size_t skipped);
  [[nodiscard]] const std::deque<Record>& peeked() const { return peeked_; }

  [[nodiscard]] const TextFile& file() const { return lines_.file(); }
  void rewind();

 private:
  bool read(Record& record);

  Lines lines_;
  std::deque<Record> peeked_;
};

}  // namespace programs
