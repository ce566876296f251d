#pragma once

#include <string>
#include <vector>

namespace programs {

/// The ways to cut a line of names that are separated by blanks, and may hold blanks too: at each
/// blank, at wider gaps, at each word that is not a unit in brackets, and above the row's fields.
std::vector<std::vector<std::string>> spaced_names(const std::string& line, const std::string& row);

}  // namespace programs
