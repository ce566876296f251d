#pragma once

// What the names of two coordinates say of them.

#include <bquad/measures/region.hpp>
#include <optional>
#include <string>
#include <vector>

namespace programs {

struct Compass {
  /// As in "latitude, longitude" or "y, x".
  bool north_first = false;
  /// Whether they are named as longitude and latitude.
  bool in_degrees = false;
};

/// Nothing unless one name points east and the other north.
std::optional<Compass> compass_of(const std::vector<std::string>& names);

/// On the sphere if the names are those of degrees, and the box is within their range.
bquad::RegionOptions region_options(const std::vector<std::string>& names, const bquad::Box& box);

}  // namespace programs
