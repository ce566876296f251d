#pragma once

// Records as JSON. These stay in the header, since the compiled library does not need
// nlohmann-json.

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/storage/file.hpp>
#include <cmath>
#include <cstdint>
#include <istream>
#include <nlohmann/json.hpp>
#include <optional>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

namespace bquad::detail {

using Json = nlohmann::ordered_json;

inline Json json_number(double value) {
  constexpr double exact_wholes = 0x1p53;
  const std::optional<double> number = stand_in_for(value);
  if (!number) {
    return nullptr;
  }
  return std::abs(*number) < exact_wholes && *number == std::floor(*number)
             ? Json(static_cast<std::int64_t>(*number))
             : Json(*number);
}

inline double number_in(const nlohmann::json& json) {
  return value_of_stand_in(json.is_null() ? std::nullopt : std::optional(json.get<double>()));
}

inline Json json_of(const Record& record) {
  Json json = record.kind() == Record::Kind::fields ? Json::object() : Json::array();
  switch (record.kind()) {
    case Record::Kind::number:
      return json_number(record.value());
    case Record::Kind::text:
      return record.words();
    case Record::Kind::numbers:
      for (const double number : record.values()) {
        json.push_back(json_number(number));
      }
      break;
    case Record::Kind::list:
      for (const Record& item : record.items()) {
        json.push_back(json_of(item));
      }
      break;
    case Record::Kind::fields:
      for (const auto& [name, value] : record.fields()) {
        json[name] = json_of(value);
      }
  }
  return json;
}

/// Far more than a fit has, and far less than the stack holds.
inline constexpr int deepest_record = 64;

inline Record record_of(const nlohmann::json& json, int depth = 0) {
  require(depth < deepest_record, "it is not a saved fit, which is never nested so deeply");
  const auto is_number = [](const nlohmann::json& each) {
    return each.is_number() || each.is_null();
  };
  if (json.is_object()) {
    std::vector<Record::Field> fields;
    for (const auto& [name, value] : json.items()) {
      fields.emplace_back(name, record_of(value, depth + 1));
    }
    return Record::of_fields(std::move(fields));
  }
  if (json.is_array()) {
    return std::all_of(json.begin(), json.end(), is_number)
               ? Record(tabulate(static_cast<Index>(json.size()),
                                 [&](Index i) { return number_in(json[i]); }))
               : record_each(
                     json, [&](const nlohmann::json& item) { return record_of(item, depth + 1); });
  }
  return is_number(json) ? Record(number_in(json))
                         : Record(json.is_string() ? json.get<std::string>() : json.dump());
}

inline void write_record(std::ostream& stream, const Record& record) {
  stream << json_of(record).dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

/// Throws `std::invalid_argument` unless the stream holds a whole saved fit.
inline Record read_record(std::istream& stream) {
  require(stream.peek() != std::istream::traits_type::eof(), "it is empty");
  require((stream >> std::ws).peek() == '{', "it is not a saved fit, but a file of another kind");
  try {
    Record file = record_of(nlohmann::json::parse(stream));
    require_frame(file);
    return file;
  } catch (const nlohmann::json::exception&) {
    fail(stream.eof() ? "it is cut short"
                      : "it is damaged, or is not a saved fit: its JSON is not valid");
  }
}

}  // namespace bquad::detail
