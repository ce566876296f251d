#pragma once

// The columns that are neither inputs nor values: those of --gradient and --level.

#include <bquad/ensemble/level.hpp>
#include <optional>

#include "inputs/columns.hpp"

namespace programs {

struct SideOptions {
  /// INPUT=COLUMN
  std::vector<std::string> gradients;
  std::string level;
  /// LEVEL=COST
  std::vector<std::string> costs;

  /// Such as "--level", or empty if neither is given.
  [[nodiscard]] std::string first_flag() const;
};

/// With those columns ignored too, so that they become neither inputs nor targets.
ColumnOptions without_side_columns(ColumnOptions options, const SideOptions& side,
                                   const Table& table);

/// Its members take what was read of `columns()`.
class SideColumns {
 public:
  SideColumns(const SideOptions& options, const Table& table, const Inputs& inputs);

  /// The gradients, which a row may lack, and then any level.
  [[nodiscard]] std::vector<Index> columns() const;
  [[nodiscard]] const std::vector<Index>& gradient_columns() const { return gradient_columns_; }

  [[nodiscard]] bool has_levels() const { return level_column_.has_value(); }

  /// Each row's; all 0 without --level.
  [[nodiscard]] Vector levels_of(const Matrix& side) const;

  /// The levels that there are, the cheapest first. Throws if they are too many, or --cost names
  /// others.
  [[nodiscard]] std::vector<double> level_numbers(const Matrix& side) const;

  /// The rows of one level. Throws if they are fewer than 2.
  [[nodiscard]] bquad::Level level(double number, const Matrix& x, const Vector& y,
                                   const Matrix& side) const;

 private:
  const Table& table_;
  Index inputs_;
  std::vector<Index> gradient_axes_;
  std::vector<Index> gradient_columns_;
  std::optional<Index> level_column_;
  std::map<double, double> costs_;
};

}  // namespace programs
