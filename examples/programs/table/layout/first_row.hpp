#pragma once

// Where a table's header ends.

#include <span>

#include "table/layout/layout.hpp"

namespace programs {

/// The place of the first row among the lines, which is at or near the first typical one.
std::size_t first_row(const std::vector<SplitLine>& lines, std::size_t typical,
                      const Layout& layout, const FormatHints& hints);

/// Once the names are known: throws if the first row could be a line of the header.
void refuse_doubtful_start(std::span<const SplitLine> rows, const Layout& layout,
                           const FormatHints& hints);

/// Whether the first fields go up by one from row to row.
bool are_numbered(std::span<const SplitLine> rows);

}  // namespace programs
