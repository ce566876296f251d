#pragma once

// The table that bquad-run keeps: the inputs, the values, and then its own columns. Users keep
// these files, so the format never changes; docs/running.md describes it.

#include <algorithm>
#include <array>
#include <string>
#include <vector>

namespace programs {

/// The column of a lone output. Several have their own names.
inline constexpr const char* value_column = "value";
inline constexpr std::array bookkeeping_columns{"bquad_run", "bquad_seconds", "bquad_status"};

/// The status of a run that gave any value. Any other is the reason why it did not.
inline constexpr const char* good_status = "ok";

inline bool is_runs_header(const std::vector<std::string>& names) {
  return names.size() > bookkeeping_columns.size() + 1 &&
         std::equal(bookkeeping_columns.rbegin(), bookkeeping_columns.rend(), names.rbegin());
}

}  // namespace programs
