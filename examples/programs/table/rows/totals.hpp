#pragma once

// The rows of sums and averages that a spreadsheet keeps under a table.

#include <span>
#include <string_view>
#include <vector>

namespace programs {

/// A word such as "Total" or "mean".
bool is_summary_label(std::string_view field);

/// Of the rows read so far.
class ColumnSums {
 public:
  void add(std::span<const double> row);

  /// Whether the row holds them, to the digits that a sheet shows, and could be no ordinary row.
  [[nodiscard]] bool are_in(std::span<const double> row, bool is_labelled) const;

 private:
  struct Sum {
    double count = 0;
    double sum = 0;
    double magnitudes = 0;
    double lower = 0;
    double upper = 0;
  };

  std::vector<Sum> columns_;
};

/// Picks out the summaries from a table's rows, which it is shown in order.
class Totals {
 public:
  /// Whether a row with a summary's label is one for standing among the last, whatever it holds.
  [[nodiscard]] bool trusts_labels() const { return has_rows_ && !has_labelled_rows_; }

  /// Whether the row holds the sums of all the rows, or of those since the last summary.
  [[nodiscard]] bool are_in(std::span<const double> row, bool is_labelled) const {
    return all_.are_in(row, is_labelled) || (is_labelled && group_.are_in(row, true));
  }

  void add_row(std::span<const double> row, bool is_labelled);
  void add_summary() { group_ = {}; }

 private:
  ColumnSums all_;
  ColumnSums group_;
  bool has_rows_ = false;
  bool has_labelled_rows_ = false;
};

}  // namespace programs
