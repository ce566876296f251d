#pragma once

#include <numeric>

#include "support/programs.hpp"
#include "table/table.hpp"

/// All that a table's text gives.
struct TableRead {
  Matrix rows;
  std::vector<std::string> names;
  /// The messages of its warnings.
  std::string said;
};

/// It leaves out the first `labels` columns.
inline TableRead read_text(const std::string& content, const programs::FormatHints& hints = {},
                           Index labels = 0) {
  const ScratchFile file(content);
  programs::Table table(file.path(), hints);
  std::vector<Index> columns(table.names().size() - labels);
  std::iota(columns.begin(), columns.end(), labels);
  TableRead read{table.read_all(columns), table.names(), ""};
  for (const bq::Warning& warning : table.warnings()) {
    read.said += warning.message;
  }
  return read;
}

inline Matrix read_table(const std::string& content, std::vector<std::string>* names = nullptr,
                         const programs::FormatHints& hints = {}) {
  const TableRead read = read_text(content, hints);
  if (names != nullptr) {
    *names = read.names;
  }
  return read.rows;
}
