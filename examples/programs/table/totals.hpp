#pragma once

// The rows of sums and averages that a spreadsheet keeps under a table.

#include <span>
#include <string_view>
#include <vector>

namespace programs {

/// Whether a field is a word such as "Total" or "mean".
bool has_summary_label(const std::vector<std::string_view>& fields);

/// Of the rows read so far.
class ColumnSums {
 public:
  void add(std::span<const double> row);

  /// Whether the row holds them, to the digits that a sheet shows, and could be no ordinary row.
  [[nodiscard]] bool are_in(std::span<const double> row) const;
  [[nodiscard]] bool have_means_in(std::span<const double> row) const;

 private:
  struct Column {
    double count = 0;
    double sum = 0;
    double magnitudes = 0;
    double lower = 0;
    double upper = 0;
  };

  std::vector<Column> columns_;
};

}  // namespace programs
