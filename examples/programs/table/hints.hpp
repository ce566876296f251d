#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "table/missing.hpp"

namespace programs {

/// What the user says where a file is ambiguous.
struct FormatHints {
  std::optional<bool> has_header{};
  bool decimal_comma = false;
  MissingRules missing{};
  /// Names that the user expects to find in the header.
  std::vector<std::string> names{};
  bool decimal_point = false;
  /// The line of the first row; 0 if it is not stated.
  std::size_t first_row = 0;
  /// Whether a line that starts with a comment sign is a comment though it has the table's fields.
  std::optional<bool> signs_comment{};
  bool keeps_totals = false;
  /// As iconv names it; empty for UTF-8.
  std::string encoding{};
  /// A table of samples, points or vertices, beside the one that the flags describe. It loses no
  /// row to a guess.
  bool is_secondary = false;

  /// The part of these hints that holds for a secondary table too.
  [[nodiscard]] FormatHints secondary(std::vector<std::string> expected, MissingRules rules) const {
    return {.decimal_comma = decimal_comma,
            .missing = std::move(rules),
            .names = std::move(expected),
            .decimal_point = decimal_point,
            .signs_comment = signs_comment,
            .keeps_totals = keeps_totals,
            .is_secondary = true};
  }

  /// The way out of a doubt: a flag, or what to do where that flag does not apply.
  [[nodiscard]] std::string remedy(const std::string& flag, const std::string& edit) const {
    return is_secondary ? edit : "give " + flag;
  }
};

}  // namespace programs
