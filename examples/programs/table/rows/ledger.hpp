#pragma once

// What became of each line of a table, and what the result says of it.

#include <bquad/core/warning.hpp>
#include <cstdint>
#include <map>

#include "table/file/records.hpp"

namespace programs {

/// Every fate but the first two is told to the user.
enum class Fate : std::uint8_t {
  row,
  /// Also a title or a comment above the names, a line of dashes, or the header again.
  header,
  /// A row that was kept, though it looks like a total.
  row_like_total,
  total,
  comment,
  /// A comment that has the table's fields.
  row_like_comment,
  /// A line of the header that has the table's fields, or only numbers.
  row_like_header,
  footer,
  torn,
};

class Ledger {
 public:
  void enter(Fate fate, const Record& record);

  /// The count of the file's lines that met this fate.
  [[nodiscard]] std::size_t lines(Fate fate) const;

  [[nodiscard]] std::vector<bquad::Warning> warnings(const std::string& file,
                                                     const FormatHints& hints) const;

 private:
  struct Entry {
    std::size_t records = 0;
    std::size_t lines = 0;
    std::vector<std::size_t> first_numbers;
  };

  std::map<Fate, Entry> entries_;
};

}  // namespace programs
