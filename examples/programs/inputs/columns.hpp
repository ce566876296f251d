#pragma once

// Which columns are inputs and targets, and what the options say of each.

#include <iostream>
#include <map>

#include "inputs/specs.hpp"

namespace programs {

struct ColumnOptions {
  FormatHints format;
  std::vector<std::string> inputs;
  std::vector<std::string> targets;
  std::vector<std::string> ignored;
};

/// The input columns of a table, or inputs that have only names.
class Inputs {
 public:
  /// All columns that are not targets or ignored, unless `options.inputs` lists them.
  Inputs(const Table& table, const ColumnOptions& options, const std::vector<Index>& targets);
  explicit Inputs(std::vector<std::string> names);

  [[nodiscard]] Index size() const { return std::ssize(names_); }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] const std::vector<Index>& columns() const { return columns_; }

  /// The value of a [COLUMN=]VALUE option on each axis that it covers.
  [[nodiscard]] std::map<Index, std::string> assign(const std::string& option,
                                                    const std::vector<std::string>& texts) const;
  [[nodiscard]] std::map<Index, double> lengthscales(const std::vector<std::string>& texts) const;

  /// Throws if a column that became an input without being named just counts the rows.
  void refuse_row_counters(const Matrix& x, const std::vector<std::string>& assignments) const;

  [[nodiscard]] bool has(const std::string& name) const;
  /// Throws, naming the option, if there is no such input.
  [[nodiscard]] Index axis(const std::string& option, const std::string& name) const;

 private:
  /// `size()` if there is none.
  [[nodiscard]] Index find(const std::string& name) const;

  const Table* table_ = nullptr;
  std::vector<Index> columns_;
  std::vector<std::string> names_;
  bool listed_ = false;
};

/// Those that are named or match a pattern; or else a campaign's outputs, or the last column that
/// is not ignored, listed as an input or given a measure.
std::vector<Index> target_columns(const Table& table, const ColumnOptions& options,
                                  const std::vector<std::string>& measures);

/// The columns of another table that hold the data's inputs: by name or, without a header, by
/// position among those that are not `left_out`.
std::vector<Index> matching_columns(const Table& table, bool inputs_are_named, const Inputs& inputs,
                                    const std::vector<Index>& left_out = {});

/// Tells the table which columns hold categories. Throws if one holds dates and its input is no
/// date, or the other way round.
void adopt_codings(Table& table, const std::vector<Index>& columns,
                   const std::vector<Coding>& codings);

/// x1, x2, ...
std::vector<std::string> numbered_names(const std::string& stem, Index count);

/// Prints CSV with a header. The columns past the codings are plain numbers.
void print_table(const std::vector<std::string>& names,
                 const std::function<double(Index, Index)>& value, Index rows,
                 const std::vector<Coding>& codings = {}, std::ostream& out = std::cout);

/// The same in parts, for a table that comes in blocks.
void print_header(const std::vector<std::string>& names, std::ostream& out = std::cout);
void print_rows(const std::function<double(Index, Index)>& value, Index rows, Index columns,
                const std::vector<Coding>& codings = {}, std::ostream& out = std::cout);

}  // namespace programs
