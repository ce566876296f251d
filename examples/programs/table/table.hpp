#pragma once

#include <bquad/core/types.hpp>
#include <bquad/core/warning.hpp>

#include "table/fields.hpp"
#include "table/rows/rows.hpp"
#include "table/rows/totals.hpp"
#include "table/values/column.hpp"
#include "text/messages.hpp"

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

  [[nodiscard]] const std::string& file_name() const { return rows_.file().name(); }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] bool has_header() const { return rows_.layout().names_line > 0; }

  /// Whether bquad-run wrote it. Its bookkeeping columns are then not among the names.
  [[nodiscard]] bool is_runs_table() const { return rows_.is_runs_table(); }

  /// By its name, in any letter case; by its position counting from 1; or by its name's first
  /// words.
  [[nodiscard]] std::optional<Index> find(const std::string& name) const;
  /// The same, but it throws if there is none.
  [[nodiscard]] Index column(const std::string& name) const;

  /// What to add to a message about a name that is not there; empty if the names are in UTF-8.
  [[nodiscard]] std::string advice_on_names() const;

  /// At first it is what the column's leading rows suggest: numbers, dates or times.
  [[nodiscard]] const Coding& coding(Index column) const { return columns_[column].coding(); }
  [[nodiscard]] std::vector<Coding> codings(const std::vector<Index>& columns) const;
  void set_coding(Index column, Coding coding);
  /// In a table of runs, no number of this column is then taken for a fill value.
  void holds_input(Index column) { inputs_.push_back(column); }
  /// In this column, -inf reads as `zero_likelihood`, and no number is taken for a fill value.
  void holds_log_likelihoods(Index column) { log_likelihoods_ = column; }

  /// Whether the leading rows have numbers or dates in the column.
  [[nodiscard]] bool has_values(Index column) const { return columns_[column].has_values(); }

  /// One of the leading rows' fields, if the column holds only text there.
  [[nodiscard]] const std::optional<std::string>& text_example(Index column) const {
    return columns_[column].text_example();
  }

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

  /// What became of each line that has been read.
  [[nodiscard]] const Ledger& ledger() const { return rows_.ledger(); }
  /// About the lines that were left out.
  [[nodiscard]] std::vector<bquad::Warning> warnings() const;

  [[nodiscard]] bool can_rewind() const { return rows_.file().can_rewind(); }
  [[nodiscard]] double fraction() const { return rows_.file().fraction(); }
  void rewind();

 private:
  struct Request {
    const std::vector<Index>& columns;
    const std::vector<Index>& may_lack;
  };

  /// Appends the row's values, unless it is a summary.
  Fate read_row(const RowFields& fields, const Request& request, std::vector<double>& values);
  void require_whole(const RowFields& fields, const std::vector<Index>& may_lack) const;
  [[nodiscard]] bool has_summary_label(const RowFields& fields) const;
  [[nodiscard]] double value_of(std::string_view field, Index column, bool may_lack);
  [[nodiscard]] std::string complaint_about(std::string_view field, Index column,
                                            bool is_number) const;
  [[nodiscard]] std::string place(std::size_t line, Index column) const;
  void refuse_fill_values(const Matrix& values, const std::vector<Index>& columns) const;

  Rows rows_;
  std::vector<std::string> names_;
  std::vector<std::size_t> fields_;  // of each column
  std::vector<Column> columns_;
  std::vector<Index> inputs_;
  std::optional<Index> log_likelihoods_;
  std::vector<std::size_t> lines_read_;
  Totals totals_;
};

bquad::Warning skipped_rows_warning(const Table& table, Index count);

}  // namespace programs
