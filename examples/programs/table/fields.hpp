#pragma once

// Reading and writing one field.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace programs {

inline constexpr std::string_view no_break_space = "\xC2\xA0";

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

/// With one space for each run of blanks, and none at the ends.
std::string single_spaced(std::string_view text);

/// Also reads a leading plus sign, Fortran's exponent and, if asked, a decimal comma.
std::optional<double> parse_number(std::string_view text, bool decimal_comma = false);

/// The shortest text that reads back as the same double.
std::string exact_text(double value);

/// The user's text, cut short and made safe to print.
std::string in_quotes(std::string_view text);

std::string joined(const std::vector<std::string>& names);

/// The same, without the middle of a long list.
std::string abridged(std::vector<std::string> names);

}  // namespace programs
