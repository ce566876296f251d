#pragma once

#include <string>

namespace programs {

/// An error to two significant digits.
std::string error_text(double error);

/// A value to the decimal place at which `error_text` stops.
std::string supported_text(double value, double error);

}  // namespace programs
