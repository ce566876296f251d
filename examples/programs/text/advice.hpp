#pragma once

// The library's warnings and errors, with their remedies given as flags.

#include <bquad/core/warning.hpp>
#include <exception>
#include <string>

namespace programs {

std::string in_flags(const bquad::Warning& warning);
std::string in_flags(const std::exception& error);

}  // namespace programs
