#pragma once

// Text for the user, and the errors that carry it.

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
  return text(std::setprecision(digits), value);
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
