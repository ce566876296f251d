#pragma once

// Text for the user, and the errors that carry it.

#include <cmath>
#include <iomanip>
#include <sstream>
#include <stdexcept>
#include <string>

namespace programs {

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream stream;
  ((stream << std::setprecision(12)) << ... << parts);
  return stream.str();
}

/// To so many significant digits.
inline std::string roughly(double value, int digits = 2) {
  // So that 100 is not written as 1e+02.
  const bool is_plain = std::abs(value) >= std::pow(10, digits - 1) && std::abs(value) < 1e6;
  return is_plain ? text(std::lround(value)) : text(std::setprecision(digits), value);
}

template <class Error = std::invalid_argument, class... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  throw Error(programs::text(parts...));
}

template <class Error = std::invalid_argument, class... Parts>
void require(bool holds, const Parts&... parts) {
  if (!holds) {
    fail<Error>(parts...);
  }
}

}  // namespace programs
