#include "region/region_file.hpp"

#include <filesystem>
#include <fstream>

#include "region/compass.hpp"
#include "region/geojson.hpp"

namespace programs {
namespace {

bool is_one_of(const std::string& name, std::initializer_list<std::string_view> names) {
  return std::count(names.begin(), names.end(), lower_case(name)) > 0;
}

/// The columns of the two coordinates, and then any that say which ring a vertex is of.
std::vector<Index> vertex_columns(const Table& table, const std::vector<std::string>& inputs) {
  std::vector<Index> coordinates;
  std::vector<Index> labels;
  for (Index column = 0; column < std::ssize(table.names()); ++column) {
    const bool is_label =
        is_one_of(table.names()[column],
                  {"ring", "part", "piece", "hole", "polygon", "feature", "group", "name", "id",
                   "fid", "ring_id", "part_id", "polygon_id", "l1", "l2", "l3"});
    (is_label ? labels : coordinates).push_back(column);
  }
  if (!inputs.empty() && table.has_header() && table.find(inputs[0]) && table.find(inputs[1])) {
    coordinates = {table.column(inputs[0]), table.column(inputs[1])};
  } else if (coordinates.size() > 2) {
    std::erase_if(coordinates, [&](Index column) {
      return !is_one_of(table.names()[column], {"x", "y", "lon", "lng", "long", "longitude", "lat",
                                                "latitude", "easting", "northing"});
    });
  }
  require(coordinates.size() == 2, table.file_name(), " has the columns ", joined(table.names()),
          ", but a table of vertices needs two coordinates, named as the inputs are, and may have "
          "a column named ring");
  coordinates.insert(coordinates.end(), labels.begin(), labels.end());
  return coordinates;
}

/// A ring ends where it returns to its first vertex, where its label changes, or at a row of NaN.
std::vector<Matrix> rings_of(const Table& table, const Matrix& rows) {
  std::vector<Index> labels;
  for (Index column = 2; column < rows.cols(); ++column) {
    if (rows(0, column) == rows(1, column)) {  // otherwise it numbers the vertices
      labels.push_back(column);
    }
  }
  std::vector<Matrix> rings;
  for (Index first = 0, end = 0; first < rows.rows(); first = end) {
    const auto is_vertex = [&](Index row) { return rows.row(row).head(2).allFinite(); };
    bool closed = false;
    Index after_blank = 0;
    for (end = first + 1; !closed && end < rows.rows() && is_vertex(first) && is_vertex(end) &&
                          rows(end, labels) == rows(first, labels);
         ++end) {
      closed = end > first + 2 && rows.row(end).head(2) == rows.row(first).head(2);
      after_blank = table.lines_read()[end] > table.lines_read()[end - 1] + 1 && after_blank == 0
                        ? end
                        : after_blank;
    }
    require(closed || !labels.empty() || after_blank < first + 3 || after_blank + 3 > end,
            table.file_name(), ", line ", table.lines_read()[after_blank],
            ": the empty line above may or may not end a ring; repeat each ring's first vertex at "
            "its end, or add a column named ring");
    if (is_vertex(first)) {
      rings.emplace_back(rows.block(first, 0, end - first, 2));
    } else {
      require(!rows.row(first).head(2).array().isFinite().any(), table.file_name(), ", line ",
              table.lines_read()[first], ": the vertex lacks a coordinate");
    }
  }
  return rings;
}

bool starts_with_brace(const std::string& path) {
  std::string start(256, ' ');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start.find('{') != std::string::npos &&
         start.find('{') == start.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
}

RegionFile turned_to(const std::vector<std::string>& inputs, RegionFile file) {
  const std::optional<Compass> wanted = compass_of(inputs);
  const std::optional<Compass> written = compass_of(file.names);
  if (!wanted || !written || wanted->north_first == written->north_first) {
    return file;
  }
  std::vector<Matrix> rings = file.region.rings();
  for (Matrix& ring : rings) {
    ring.col(0).swap(ring.col(1));
  }
  return {bquad::Region(std::move(rings)), {file.names[1], file.names[0]}, file.warnings};
}

template <class Make>
bquad::Region naming_the_file(const std::string& path, Make make) {
  try {
    return make();
  } catch (const std::invalid_argument& error) {
    fail(path, ": ", error.what());
  }
}

}  // namespace

RegionFile read_region(const std::string& path, const std::vector<std::string>& inputs,
                       const FormatHints& format) {
  require(std::filesystem::is_regular_file(path), "--region needs a file, but there is none at ",
          path);
  std::vector<std::string> names{"x", "y"};
  if (starts_with_brace(path)) {
    require(std::filesystem::file_size(path) <= largest_geojson, path,
            " is larger than the limit of ", largest_geojson >> 20U, " MiB");
    std::ostringstream content;
    content << std::ifstream(path, std::ios::binary).rdbuf();
    return turned_to(inputs,
                     {naming_the_file(path, [&] { return geojson_region(content.str()); }), names});
  }
  FormatHints hints = format.secondary(inputs, {.skip = true, .has_flags = false});
  hints.keeps_totals = true;
  Table table(path, hints);
  require(!table.names().empty(), path, " is empty");
  const std::vector<Index> columns = vertex_columns(table, inputs);
  for (std::size_t i = 2; i < columns.size(); ++i) {
    table.set_coding(columns[i], Coding(Coding::Kind::label));
  }
  const Matrix rows = table.read_all(columns, bquad::Region::most_vertices * std::ssize(columns));
  require(rows.rows() >= 3, path, " has ", rows.rows(), " vertices, so the polygon is empty");
  if (table.has_header()) {
    names = {table.names()[columns[0]], table.names()[columns[1]]};
  }
  const std::vector<Matrix> rings = rings_of(table, rows);
  const RegionFile file{naming_the_file(path, [&] { return bquad::Region(rings); }), names,
                        table.warnings()};
  return table.has_header() ? turned_to(inputs, file) : file;
}

}  // namespace programs
