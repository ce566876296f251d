#include "region/geojson.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "table/fields.hpp"
#include "text/messages.hpp"

namespace programs {
namespace {

/// Counts brackets, since the parser would allocate for each before anything could be refused.
void require_within_limits(const std::string& content) {
  constexpr bquad::Index most_brackets = 2 * bquad::Region::most_vertices;
  int depth = 0;
  bquad::Index brackets = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < content.size(); ++at) {
    const char c = content[at];
    if (in_string || c == '"') {
      at += c == '\\' ? 1 : 0;
      in_string = in_string != (c == '"');
    } else if (c == '[' || c == '{') {
      require(++depth <= deepest_geojson, "its nesting is deeper than the limit of ",
              deepest_geojson);
      require(++brackets <= most_brackets, "it has more than the limit of ",
              bquad::Region::most_vertices, " vertices");
    } else if (c == ']' || c == '}') {
      --depth;
    }
  }
}

class Polygons {
 public:
  void add(const nlohmann::json& object) {
    if (object.is_null()) {  // a feature with no place
      return;
    }
    const std::string type = lower_case(object.at("type").get<std::string>());
    if (type == "feature") {
      add(object.at("geometry"));
    } else if (type == "featurecollection" || type == "geometrycollection") {
      for (const nlohmann::json& member :
           object.at(type == "featurecollection" ? "features" : "geometries")) {
        add(member);
      }
    } else if (type == "polygon") {
      add_polygon(object.at("coordinates"));
    } else if (type == "multipolygon") {
      for (const nlohmann::json& polygon : object.at("coordinates")) {
        add_polygon(polygon);
      }
    }
  }

  [[nodiscard]] bquad::Region region() const {
    require(!rings_.empty(), "it has no Polygon or MultiPolygon, so the region is empty");
    bquad::Region whole(rings_);
    // Region takes any ring inside another for a hole, whatever the file calls it.
    constexpr double rounding = 1e-6;
    require(std::abs(whole.area() - area_) <= rounding * whole.area(),
            "its polygons overlap, or one crosses itself or has a hole outside it; merge them into "
            "parts that only touch");
    return whole;
  }

 private:
  /// The first ring is the outside, and the others are holes.
  void add_polygon(const nlohmann::json& polygon) {
    double sign = 1;
    for (const nlohmann::json& positions : polygon) {
      bquad::Matrix& ring = rings_.emplace_back(positions.size(), 2);
      double twice_area = 0;
      for (bquad::Index i = 0; i < ring.rows(); ++i) {
        ring(i, 0) = positions.at(i).at(0).get<double>();
        ring(i, 1) = positions.at(i).at(1).get<double>();
        if (i > 0) {
          const Eigen::RowVector2d from = ring.row(i - 1) - ring.row(0);
          const Eigen::RowVector2d to = ring.row(i) - ring.row(0);
          twice_area += from.x() * to.y() - from.y() * to.x();
        }
      }
      area_ += std::exchange(sign, -1) * std::abs(twice_area) / 2;
    }
  }

  std::vector<bquad::Matrix> rings_;
  double area_ = 0;
};

}  // namespace

bquad::Region geojson_region(const std::string& content) {
  require_within_limits(content);
  Polygons polygons;
  try {
    polygons.add(nlohmann::json::parse(content));
  } catch (const nlohmann::json::exception& error) {
    fail("it is not valid GeoJSON: ", std::string_view(error.what()).substr(0, 200));
  }
  return polygons.region();
}

}  // namespace programs
