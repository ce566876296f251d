#include "fields.hpp"

#include <csv.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>

namespace programs {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t'; }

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
  while (!text.empty() && is_blank(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && is_blank(text.back())) {
    text.remove_suffix(1);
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

std::string csv_field(const std::string& text) {
  std::string safe = text.find_first_of("=+-@") == 0 ? "'" + text : text;
  if (safe.find_first_of(",;\"# \t\r\n") == std::string::npos) {
    return safe;
  }
  std::string field(2 * safe.size() + 2, '\0');
  field.resize(csv_write(field.data(), field.size(), safe.data(), safe.size()));
  return field;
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

const std::vector<std::string_view>& Splitter::operator()(std::string_view line) {
  fields_.clear();
  if (line.find('"') != std::string_view::npos) {
    split_quoted(line);
    return fields_;
  }
  for (std::size_t start = 0; start <= line.size();) {
    const std::size_t end = std::min(
        separator_ == ' ' ? line.find_first_of(" \t", start) : line.find(separator_, start),
        line.size());
    if (separator_ != ' ' || end > start) {
      fields_.push_back(trimmed(line.substr(start, end - start)));
    }
    start = end + 1;
  }
  return fields_;
}

void Splitter::split_quoted(std::string_view line) {
  unquoted_.clear();
  const auto keep = [](void* field, std::size_t size, void* splitter) {
    auto& self = *static_cast<Splitter*>(splitter);
    if (size > 0 || self.separator_ != ' ') {
      self.unquoted_.emplace_back(size > 0 ? static_cast<const char*>(field) : "", size);
    }
  };
  csv_parser parser{};
  csv_init(&parser, 0);
  csv_set_delim(&parser, separator_);
  csv_parse(&parser, line.data(), line.size(), keep, nullptr, this);
  csv_fini(&parser, keep, nullptr, this);
  csv_free(&parser);
  for (const std::string& field : unquoted_) {
    fields_.push_back(trimmed(field));
  }
}

}  // namespace programs
