#pragma once

// Which of the lines above the rows names the columns.

#include <span>

#include "table/layout/layout.hpp"

namespace programs {

/// Sets the layout's names, their line and its first row. If the hints say that the first of the
/// rows is the header, it is taken from them.
void read_header(const std::deque<Record>& head, std::span<const SplitLine>& rows,
                 const FormatHints& hints, Layout& layout);

}  // namespace programs
