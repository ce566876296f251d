#pragma once

#include "table/layout/layout.hpp"

namespace programs {

/// A Geo-EAS file has a title, which may be blank, the number of columns, and a line for each name.
std::optional<Layout> geo_eas_layout(const std::deque<Record>& head);

}  // namespace programs
