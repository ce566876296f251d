#pragma once

#include <vector>

#include "table/file/records.hpp"

namespace programs {

/// The one that turns most of each line into numbers.
char likeliest_separator(const std::vector<const Record*>& records);

}  // namespace programs
