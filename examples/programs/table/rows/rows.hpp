#pragma once

// The one place where a line's fate is decided. Each line that is not blank passes through `take`,
// which enters it in the ledger: as a row, as part of the header, or as something that is reported.

#include <functional>
#include <set>

#include "table/coding.hpp"
#include "table/delimited.hpp"
#include "table/layout/layout.hpp"
#include "table/rows/ledger.hpp"

namespace programs {

using RowFields = std::vector<std::string_view>;

class Rows {
 public:
  Rows(const std::string& path, FormatHints hints);

  [[nodiscard]] const TextFile& file() const { return records_.file(); }
  [[nodiscard]] const FormatHints& hints() const { return hints_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const Ledger& ledger() const { return ledger_; }
  [[nodiscard]] bool is_runs_table() const { return is_runs_table_; }

  /// For each field, its text in the leading rows. Call it before `take`.
  [[nodiscard]] std::vector<std::vector<std::string>> leading_fields() const;

  /// The first field's categories tell a label that starts with a comment sign from a comment.
  void expect_first(Coding coding) {
    first_coding_ = coding.kind() == Coding::Kind::category ? std::move(coding) : Coding();
  }

  /// Reads on to the next row, whose fate is what `read` returns. False at the end.
  bool take(const std::function<Fate(const RowFields&)>& read);

  /// Of the row that is being read.
  [[nodiscard]] std::size_t line() const { return current_.number; }

  /// Whether each row after this one passes the test. It is false if many remain.
  bool ends_with(const std::function<bool(const RowFields&)>& test);

  void rewind();

 private:
  void look_at_head();
  void refuse_binary(const Record& record) const;
  void refuse_joined_rows() const;
  [[nodiscard]] Fate current_fate();
  [[nodiscard]] Fate fate_in_header();
  [[nodiscard]] Fate fate_with_sign(std::size_t sign) const;
  [[nodiscard]] bool repeats_header(const Record& record) const;
  [[nodiscard]] bool is_footer_text(const Record& record) const;
  [[nodiscard]] bool starts_footer();

  FormatHints hints_;
  Records records_;
  Layout layout_;
  Splitter splitter_;
  Coding first_coding_;
  bool is_runs_table_ = false;
  std::set<std::string, std::less<>> header_texts_;
  Record current_;
  Fate last_fate_ = Fate::header;
  Ledger ledger_;
};

}  // namespace programs
