#pragma once

// The ways in which a table says that it has no value.

#include <bquad/core/types.hpp>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace programs {

/// How `Table` gives an empty field, and one that is marked as having no value.
inline constexpr double empty_value = std::numeric_limits<double>::quiet_NaN();
inline constexpr double failed_value = std::numeric_limits<double>::infinity();

/// A log-likelihood that is finite, so that its row is complete, but that the library takes as
/// -inf.
inline constexpr double zero_likelihood = -1e300;

/// --missing and --skip-missing.
struct MissingRules {
  std::vector<std::string> values{};
  bool skip = false;
  /// Whether those flags apply to this table, so that a message may name them.
  bool has_flags = true;

  /// Whether -999 and its like are to be taken as they stand.
  [[nodiscard]] bool takes_fill_values() const;
  [[nodiscard]] bool skips() const;

  /// Whether --missing names the field's text, or its number.
  [[nodiscard]] bool names(std::string_view field, std::optional<double> number) const;
};

/// Such as NA, nan, failed or #DIV/0!, in any letter case.
bool marks_failure(std::string_view field);

/// The first row that holds a customary stand-in for "no value", far from the column's other
/// values.
std::optional<bquad::Index> fill_value_row(const bquad::Vector& column);

/// The rows in which every value is there.
std::vector<bquad::Index> complete_rows(const bquad::Matrix& values);

}  // namespace programs
