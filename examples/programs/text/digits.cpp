#include "text/digits.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "text/messages.hpp"

namespace programs {
namespace {

int decade_of(double value) { return static_cast<int>(std::floor(std::log10(std::abs(value)))); }

}  // namespace

std::string error_text(double error) { return supported_text(error, error); }

std::string supported_text(double value, double error) {
  constexpr int most_digits = std::numeric_limits<double>::digits10;
  if (!std::isnormal(error) || !std::isfinite(value)) {
    return roughly(value, most_digits);
  }
  // An error of 0.0996 is printed as 0.10.
  constexpr double rounds_up = 1 / 0.995;
  const int last_place = decade_of(rounds_up * error) - 1;
  const double rounded = std::abs(value) < 0.5 * std::pow(10, last_place) ? 0 : value;
  const int first_place = rounded == 0 ? last_place : std::max(decade_of(rounded), last_place);
  const int place = std::max(last_place, first_place + 1 - most_digits);
  // Plain digits are the easier to read, until their zeros must be counted.
  if (first_place < -4 || first_place > 8) {
    return rounded == 0 ? "0"
                        : text(std::scientific, std::setprecision(first_place - place), rounded);
  }
  const double unit = std::pow(10, std::max(place, 0));
  return text(std::fixed, std::setprecision(std::max(-place, 0)),
              place > 0 ? unit * std::round(rounded / unit) : rounded);
}

}  // namespace programs
