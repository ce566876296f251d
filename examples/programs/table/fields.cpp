#include "table/fields.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>

namespace programs {
namespace {

std::optional<double> read_by_strtod(const std::string& text) {
  // It would also take a leading blank or plus sign, and hexadecimal.
  if (text.empty() || text.find_first_of("+ \t\n\v\f\r") == 0 ||
      text.find_first_of("xX") != std::string::npos) {
    return std::nullopt;
  }
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  return end == text.c_str() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<double> read_whole(std::string_view text) {
#ifdef __cpp_lib_to_chars  // libc++ reads no double before version 20
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  // Out of range, it gives nothing, where zero or infinity is wanted.
  if (error != std::errc::result_out_of_range) {
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value)
                                                                    : std::nullopt;
  }
#endif
  return read_by_strtod(std::string(text));
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\f'; };
  while (!text.empty() && (is_blank(text.front()) || text.starts_with(no_break_space))) {
    text.remove_prefix(is_blank(text.front()) ? 1 : no_break_space.size());
  }
  while (!text.empty() && (is_blank(text.back()) || text.ends_with(no_break_space))) {
    text.remove_suffix(is_blank(text.back()) ? 1 : no_break_space.size());
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::transform(lower.begin(), lower.end(), lower.begin(),
                 [](unsigned char c) { return std::tolower(c); });
  return lower;
}

std::string single_spaced(std::string_view text) {
  std::string spaced(trimmed(text));
  std::replace(spaced.begin(), spaced.end(), '\t', ' ');
  for (std::size_t at = 0; (at = spaced.find(no_break_space, at)) != std::string::npos;) {
    spaced.replace(at, no_break_space.size(), no_break_space.size(), ' ');
  }
  spaced.erase(std::unique(spaced.begin(), spaced.end(),
                           [](char a, char b) { return a == ' ' && b == ' '; }),
               spaced.end());
  return spaced;
}

std::optional<double> parse_number(std::string_view text, bool decimal_comma) {
  if (const std::optional<double> value = read_whole(text)) {
    return value;
  }
  constexpr std::string_view minus_sign = "\xE2\x88\x92";
  std::string plain(text);
  if (plain.starts_with(minus_sign)) {
    plain.replace(0, minus_sign.size(), "-");
  } else if (plain.starts_with('+') && !plain.starts_with("+-")) {
    plain.erase(0, 1);
  }
  std::replace_if(
      plain.begin(), plain.end(), [](char c) { return c == 'D' || c == 'd'; }, 'e');
  if (decimal_comma) {
    std::replace(plain.begin(), plain.end(), ',', '.');
  }
  return read_whole(plain);
}

std::string exact_text(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown(text.substr(0, longest));
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char c) { return c < ' '; }, '?');
  return '"' + shown + (text.size() > longest ? "...\"" : "\"");
}

std::string joined(const std::vector<std::string>& names) {
  std::string list;
  for (const std::string& name : names) {
    list += (list.empty() ? "" : ", ") + name;
  }
  return list;
}

std::string abridged(std::vector<std::string> names) {
  constexpr std::ptrdiff_t first_shown = 10;
  if (std::ssize(names) > first_shown + 2) {
    names.erase(names.begin() + first_shown, names.end() - 2);
    names[first_shown] = "...";
  }
  return joined(names);
}

}  // namespace programs
