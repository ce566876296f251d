#pragma once

// --region

#include <bquad/measures/region.hpp>

#include "table/table.hpp"

namespace programs {

inline constexpr std::size_t largest_geojson = std::size_t{64} << 20U;

struct RegionFile {
  bquad::Region region;
  /// What the file calls its two coordinates, or else x and y.
  std::vector<std::string> names;
  /// About the lines of a table that were left out.
  std::vector<bquad::Warning> warnings{};
};

/// GeoJSON, or a table of vertices. Its coordinates are matched to the two `inputs` by name or by
/// the compass if they can be, and `inputs` may be empty.
RegionFile read_region(const std::string& path, const std::vector<std::string>& inputs,
                       const FormatHints& format);

}  // namespace programs
