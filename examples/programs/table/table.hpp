#pragma once

#include <bquad/core/types.hpp>
#include <bquad/core/warning.hpp>
#include <deque>

#include "table/coding.hpp"
#include "table/delimited.hpp"
#include "table/fields.hpp"
#include "table/layout.hpp"
#include "table/lines.hpp"
#include "table/totals.hpp"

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

  /// Whether bquad-run wrote it. Its bookkeeping columns are then not among the names.
  [[nodiscard]] bool is_runs_table() const { return is_runs_table_; }

  /// By its name, in any letter case; by its position counting from 1; or by its name's first
  /// words.
  [[nodiscard]] std::optional<Index> find(const std::string& name) const;
  /// The same, but it throws if there is none.
  [[nodiscard]] Index column(const std::string& name) const;

  /// At first it is what the column's leading rows suggest: numbers, dates or times.
  [[nodiscard]] const Coding& coding(Index column) const { return codings_[column]; }
  [[nodiscard]] std::vector<Coding> codings(const std::vector<Index>& columns) const;
  void set_coding(Index column, Coding coding) { codings_[column] = std::move(coding); }
  /// In this column, -inf reads as `zero_likelihood`, and no number is taken for a fill value.
  void holds_log_likelihoods(Index column) { log_likelihoods_ = column; }

  /// Whether the leading rows have any value in the column.
  [[nodiscard]] bool has_values(Index column) const { return has_values_[column]; }

  /// The next rows of these columns: `most_rows` of them, or fewer at the end. A field with no
  /// value is refused unless the hints say to skip it, or its column is among `may_lack`. It then
  /// reads as `empty_value` or `failed_value`.
  Matrix read(const std::vector<Index>& columns, Index most_rows,
              const std::vector<Index>& may_lack = {});

  /// All that is left; throws if that passes `most_values`.
  Matrix read_all(const std::vector<Index>& columns, Index most_values = most_values_held,
                  const std::vector<Index>& may_lack = {});

  /// The line of each row that `read` last gave.
  [[nodiscard]] const std::vector<std::size_t>& lines_read() const { return lines_read_; }

  /// About rows that were left out as totals.
  [[nodiscard]] std::vector<bquad::Warning> warnings() const;

  [[nodiscard]] bool can_rewind() const { return lines_.can_rewind(); }
  [[nodiscard]] double fraction() const { return lines_.fraction(); }
  void rewind();

 private:
  std::optional<std::string_view> next_record();
  std::optional<std::string_view> next_row();
  void guess_codings();

  /// Appends the row's values.
  void read_row(const std::vector<std::string_view>& fields, const std::vector<Index>& columns,
                const std::vector<Index>& may_lack, std::vector<double>& values);
  [[nodiscard]] double value_of(std::string_view field, Index column, bool may_lack);
  [[nodiscard]] std::string complaint_about(std::string_view field, Index column,
                                            std::optional<double> number) const;
  [[nodiscard]] std::string place(std::size_t line, Index column) const;

  [[nodiscard]] bool is_summary(const std::vector<std::string_view>& fields,
                                std::span<const double> row);
  /// Whether only summaries follow the current row. It spoils that row's fields.
  [[nodiscard]] bool ends_rows();
  void refuse_fill_values(const Matrix& values, const std::vector<Index>& columns) const;

  Lines lines_;
  Layout layout_;
  MissingRules missing_;
  Splitter splitter_;
  std::vector<std::string> names_;
  std::vector<std::size_t> fields_;  // of each column
  std::vector<Coding> codings_;
  std::vector<bool> has_values_;
  bool is_runs_table_ = false;
  std::optional<Index> log_likelihoods_;
  std::vector<std::size_t> lines_read_;
  ColumnSums sums_;
  std::vector<std::size_t> summary_lines_;
  std::deque<NumberedLine> looked_at_;
  NumberedLine current_;
};

bquad::Warning skipped_rows_warning(const Table& table, Index count);

}  // namespace programs
