#include "table/names.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "table/fields.hpp"
#include "text/messages.hpp"

namespace programs {
namespace {

/// A name without what a shell, a list of columns or a comment sign may change.
std::string loosely(std::string name) {
  std::replace_if(
      name.begin(), name.end(), [](char c) { return c == ',' || c == '%' || c == '!'; }, ' ');
  return lower_case(single_spaced(name));
}

/// Only the last star met need ever take more of the name, so this is at worst quadratic.
bool matches_pattern(std::string_view pattern, std::string_view name) {
  const auto after_character = [&](std::size_t at) {
    do {
      ++at;
    } while (at < name.size() && (static_cast<unsigned char>(name[at]) & 0xC0U) == 0x80U);
    return at;
  };
  std::size_t next = 0;
  std::optional<std::pair<std::size_t, std::size_t>> after_star;
  for (std::size_t at = 0; at < name.size();) {
    if (next < pattern.size() && pattern[next] == '*') {
      after_star = {++next, at};
    } else if (next < pattern.size() && (pattern[next] == '?' || pattern[next] == name[at])) {
      at = pattern[next++] == '?' ? after_character(at) : at + 1;
    } else if (after_star) {
      next = after_star->first;
      at = after_star->second = after_character(after_star->second);
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', next) == std::string_view::npos;
}

}  // namespace

std::vector<std::size_t> names_meant_by(const std::string& given,
                                        const std::vector<std::string>& names) {
  std::vector<std::size_t> found;
  const auto look_for = [&](const auto& matches) {
    for (std::size_t i = found.empty() ? 0 : names.size(); i < names.size(); ++i) {
      if (matches(i)) {
        found.push_back(i);
      }
    }
  };
  const std::string lower = lower_case(given);
  const std::string loose = loosely(given);
  const std::optional<double> position = parse_number(given);
  look_for([&](std::size_t i) { return names[i] == given; });
  look_for([&](std::size_t i) { return lower_case(names[i]) == lower; });
  look_for([&](std::size_t i) { return position == static_cast<double>(i + 1); });
  look_for([&](std::size_t i) { return loosely(names[i]) == loose; });
  look_for([&](std::size_t i) { return loosely(names[i]).starts_with(loose + " "); });
  return found;
}

std::vector<std::size_t> names_matching(const std::string& pattern,
                                        const std::vector<std::string>& names) {
  std::vector<std::size_t> exact;
  std::vector<std::size_t> in_any_case;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (matches_pattern(pattern, names[i])) {
      exact.push_back(i);
    } else if (matches_pattern(lower_case(pattern), lower_case(names[i]))) {
      in_any_case.push_back(i);
    }
  }
  return exact.empty() ? in_any_case : exact;
}

bool is_pattern_among(const std::string& given, const std::vector<std::string>& names) {
  return given.find_first_of("*?") != std::string::npos && names_meant_by(given, names).empty();
}

std::vector<std::size_t> names_chosen_by(const std::string& option, const std::string& given,
                                         const std::vector<std::string>& names,
                                         const std::string& kind) {
  const bool is_pattern = is_pattern_among(given, names);
  std::vector<std::size_t> found =
      is_pattern ? names_matching(given, names) : names_meant_by(given, names);
  require(!found.empty() && (is_pattern || found.size() == 1), option, " names ", in_quotes(given),
          ", which matches ", found.empty() ? "none" : "several", " of the ", kind, ": ",
          abridged(names));
  return found;
}

std::size_t count_named(const std::vector<std::string>& expected,
                        const std::vector<std::string>& fields) {
  return std::count_if(expected.begin(), expected.end(), [&](const std::string& name) {
    return !name.empty() && !parse_number(name) &&
           (!names_meant_by(name, fields).empty() ||
            (std::ranges::any_of(name, [](unsigned char c) { return std::isalpha(c) != 0; }) &&
             !names_matching(name, fields).empty()));
  });
}

}  // namespace programs
