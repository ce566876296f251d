#pragma once

#include <string>

namespace programs {

/// The library's messages name its own types and options. This puts the flags in their place, and
/// takes out advice that no flag can follow. Text in quotes is the user's, and stays.
std::string in_flags(const std::string& message);

}  // namespace programs
