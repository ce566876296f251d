#include "region/compass.hpp"

#include <algorithm>
#include <cctype>
#include <string_view>

namespace programs {
namespace {

/// In lower case. "siteLat_deg" has three.
std::vector<std::string> words_of_name(const std::string& name) {
  std::vector<std::string> words(1);
  unsigned char last = 0;
  for (const unsigned char c : name) {
    if (std::isalpha(c) == 0 || (std::isupper(c) != 0 && std::islower(last) != 0)) {
      words.emplace_back();
    }
    if (std::isalpha(c) != 0) {
      words.back() += static_cast<char>(std::tolower(c));
    }
    last = c;
  }
  return words;
}

bool has_word(const std::string& name, std::initializer_list<std::string_view> wanted) {
  const std::vector<std::string> words = words_of_name(name);
  return std::find_first_of(words.begin(), words.end(), wanted.begin(), wanted.end()) !=
         words.end();
}

bool is_longitude(const std::string& name) {
  return has_word(name, {"lon", "lng", "long", "longitude"});
}

bool is_latitude(const std::string& name) { return has_word(name, {"lat", "latitude"}); }

/// 1 for east, -1 for north, and 0 for neither or both.
int direction_of(const std::string& name) {
  return static_cast<int>(is_longitude(name) || has_word(name, {"x", "east", "easting"})) -
         static_cast<int>(is_latitude(name) || has_word(name, {"y", "north", "northing"}));
}

}  // namespace

std::optional<Compass> compass_of(const std::vector<std::string>& names) {
  if (names.size() != 2 || direction_of(names[0]) * direction_of(names[1]) != -1) {
    return std::nullopt;
  }
  const bool north_first = direction_of(names[0]) < 0;
  return Compass{north_first, is_latitude(names[north_first ? 0 : 1]) &&
                                  is_longitude(names[north_first ? 1 : 0])};
}

bquad::RegionOptions region_options(const std::vector<std::string>& names, const bquad::Box& box) {
  const Compass compass = compass_of(names).value_or(Compass());
  const auto reach = [&](int axis) { return std::max(-box.lower[axis], box.upper[axis]); };
  const int latitude = compass.north_first ? 0 : 1;
  return {.on_sphere = compass.in_degrees && reach(latitude) <= 90 && reach(1 - latitude) <= 360,
          .latitude_first = compass.north_first};
}

}  // namespace programs
