#pragma once

#include <bquad/measures/region.hpp>
#include <string>

namespace programs {

inline constexpr int deepest_geojson = 64;

/// All the polygons of a GeoJSON text (RFC 7946). Its points and lines are passed over.
bquad::Region geojson_region(const std::string& content);

}  // namespace programs
