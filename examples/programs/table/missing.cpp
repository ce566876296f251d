#include "table/missing.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "table/fields.hpp"

namespace programs {
namespace {

bool is_none(const std::string& value) { return lower_case(value) == "none"; }

/// Those of instruments, well logs, 16-bit rasters, Geo-EAS, netCDF, Surfer and single precision.
bool is_fill_value(double value) {
  constexpr std::array small{-99.0,    -99.9,    -99.99,  -999.0,   -999.25,  -999.9,
                             -999.99,  -9999.0,  -9999.9, -9999.99, -99999.0, -999999.0,
                             -32767.0, -32768.0, 9999.0,  99999.0,  999999.0};
  constexpr std::array huge{1e20, 1e21,       1e30, 1e31, 1e32,       1e34,      1e35,
                            1e36, 9.96921e36, 1e37, 1e38, 1.70141e38, 3.40282e38};
  constexpr double single_rounding = 1e-5;
  return std::count(small.begin(), small.end(), value) > 0 ||
         std::any_of(huge.begin(), huge.end(), [&](double each) {
           return std::abs(std::abs(value) - each) < single_rounding * each;
         });
}

}  // namespace

bool MissingRules::takes_fill_values() const {
  return !has_flags || std::any_of(values.begin(), values.end(), is_none);
}

bool MissingRules::skips() const {
  return skip || !std::all_of(values.begin(), values.end(), is_none);
}

bool MissingRules::names(std::string_view field, std::optional<double> number) const {
  return std::any_of(values.begin(), values.end(), [&](const std::string& value) {
    return !is_none(value) && ((number && parse_number(value, true) == number) ||
                               lower_case(value) == lower_case(field));
  });
}

bool marks_failure(std::string_view field) {
  constexpr std::array<std::string_view, 17> marks{
      "na",      "n/a",    "n.a.", "<na>",  "nan", "-nan", "nat", "null", "none",
      "missing", "failed", "fail", "error", "-",   "--",   ".",   "?"};
  const bool is_spreadsheet_error = field.starts_with('#') && field.size() > 1;
  return is_spreadsheet_error || std::count(marks.begin(), marks.end(), lower_case(field)) > 0;
}

std::optional<bquad::Index> fill_value_row(const bquad::Vector& column) {
  std::vector<bquad::Index> suspects;
  double lower = failed_value;
  double upper = -failed_value;
  for (bquad::Index row = 0; row < column.size(); ++row) {
    const double value = column[row];
    if (std::abs(value) >= 99 && is_fill_value(value)) {
      suspects.push_back(row);
    } else if (std::isfinite(value)) {
      lower = std::min(lower, value);
      upper = std::max(upper, value);
    }
  }
  const auto found = std::find_if(suspects.begin(), suspects.end(), [&](bquad::Index row) {
    const double value = column[row];
    // A power of ten may be the end of a range that spans many, such as a doping level's.
    const double ranges_apart = std::abs(value) > 1e19 ? 1e4 : 0.5;
    return (value < 0 && lower >= 0) ||
           std::max(lower - value, value - upper) > ranges_apart * (upper - lower);
  });
  return found != suspects.end() && (lower <= upper || column[*found] < 0 || column[*found] >= 1e30)
             ? std::optional(*found)
             : std::nullopt;
}

std::vector<bquad::Index> complete_rows(const bquad::Matrix& values) {
  std::vector<bquad::Index> rows;
  for (bquad::Index row = 0; row < values.rows(); ++row) {
    if (values.row(row).allFinite()) {
      rows.push_back(row);
    }
  }
  return rows;
}

}  // namespace programs
