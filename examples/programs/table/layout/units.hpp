#pragma once

#include <string>
#include <vector>

namespace programs {

/// Whether a line of text gives the units of the columns that the line above it names.
bool is_units_row(const std::vector<std::string>& fields);

}  // namespace programs
