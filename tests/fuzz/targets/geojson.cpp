#include "region/geojson.hpp"

#include <nlohmann/json.hpp>

#include "fuzz/target.hpp"

namespace fuzz::geojson {
namespace {

/// The same text, with its keys sorted and other blanks, as the one member of a collection.
std::string written_again(const std::string& input) {
  return nlohmann::json{{"type", "GeometryCollection"},
                        {"geometries", nlohmann::json::array({nlohmann::json::parse(input)})}}
      .dump(1);
}

bool check(const std::string& input) {
  const auto region = unless_refused([&] { return programs::geojson_region(input); });
  if (!region) {
    return false;
  }
  expect(region->area() > 0 && std::isfinite(region->area()), "the area is positive");
  for (const bquad::Matrix& ring : region->rings()) {
    expect(ring.rows() >= 3 && ring.allFinite(), "each ring is a polygon");
  }
  constexpr int added_depth = 2;
  if (std::count(input.begin(), input.end(), '[') + std::count(input.begin(), input.end(), '{') <=
      programs::deepest_geojson - added_depth) {
    const bquad::Region again = programs::geojson_region(written_again(input));
    expect(again.area() == region->area() && again.rings() == region->rings(),
           "it is the same region when it is written again");
  }
  return true;
}

const Target target(
    "geojson", check,
    {R"({"type":"Polygon","coordinates":[[[0,0],[4,0],[4,2],[0,2]],[[1,1],[2,1],[2,0.5]]]})",
     R"({"type":"MultiPolygon","coordinates":[[[[0,0],[1,0],[0,1]]],[[[5,5,9],[7,5,9],[6,8,9]]]]})",
     R"({"type":"FeatureCollection","features":[{"type":"Feature","geometry":null},
{"type":"Feature","properties":{"a":"\"[["},"geometry":{"type":"Polygon","coordinates":
[[[10.5,45.25],[12.5,45.5],[13.75,47.5],[11.5,48.5],[9.25,46.75],[10.5,45.25]]]}}]})"},
    {"[", "]", "{", "}", ",", "-", ".5", "e9", "e-9", "e300", "null", "[3,3],", " "});

}  // namespace
}  // namespace fuzz::geojson
