#include "table/names.hpp"

#include <algorithm>
#include <cmath>

#include "table/fields.hpp"

namespace programs {
namespace {

/// A name without what a shell, a list of columns or a comment sign may change.
std::string loosely(std::string name) {
  std::replace_if(
      name.begin(), name.end(), [](char c) { return c == ',' || c == '%' || c == '!'; }, ' ');
  return lower_case(single_spaced(name));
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

std::size_t count_named(const std::vector<std::string>& expected,
                        const std::vector<std::string>& fields) {
  return std::count_if(expected.begin(), expected.end(), [&](const std::string& name) {
    return !name.empty() && !parse_number(name) && !names_meant_by(name, fields).empty();
  });
}

}  // namespace programs
