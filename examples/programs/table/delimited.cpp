#include "table/delimited.hpp"

#include <csv.h>

#include <algorithm>

#include "table/fields.hpp"

namespace programs {

std::size_t comment_sign_length(std::string_view line) {
  const std::size_t first = std::min(line.find_first_not_of(" \t"), line.size());
  const std::string_view start = line.substr(first);
  if (!start.starts_with("//") && start.substr(0, 1).find_first_of("#%!") != 0) {
    return 0;
  }
  const std::size_t sign = std::min(start.find_first_not_of("#%!/"), start.size());
  const std::string_view field = start.substr(0, start.find_first_of(",;\t| "));
  const bool is_sheet_error = start[0] == '#' && sign == 1 &&
                              (field.starts_with("#N/A") ||
                               (field.size() > 2 && field.find_first_of("!?") == field.size() - 1));
  // A sheet fills a narrow cell with #, and % may be a unit.
  const bool is_whole_field = field != "#" && start[0] != '/' && start.find_first_of(",;|") == sign;
  return is_sheet_error || is_whole_field ? 0 : first + sign;
}

std::string csv_field(const std::string& text) {
  std::string safe = text.find_first_of("=+-@") == 0 ? "'" + text : text;
  if (safe.find_first_of(",;\"# \t\r\n") == std::string::npos && comment_sign_length(safe) == 0) {
    return safe;
  }
  std::string field(2 * safe.size() + 2, '\0');
  field.resize(csv_write(field.data(), field.size(), safe.data(), safe.size()));
  return field;
}

const std::vector<std::string_view>& Splitter::operator()(std::string_view line) {
  fields_.clear();
  if (line.find('"') != std::string_view::npos) {
    split_quoted(line);
    return fields_;
  }
  for (std::size_t start = 0; start <= line.size();) {
    const std::size_t end = std::min(
        separator_ == ' ' ? line.find_first_of(" \t", start) : line.find(separator_, start),
        line.size());
    if (separator_ != ' ' || end > start) {
      fields_.push_back(trimmed(line.substr(start, end - start)));
    }
    start = end + 1;
  }
  return fields_;
}

void Splitter::split_quoted(std::string_view line) {
  unquoted_.clear();
  const auto keep = [](void* field, std::size_t size, void* splitter) {
    auto& self = *static_cast<Splitter*>(splitter);
    if (size > 0 || self.separator_ != ' ') {
      self.unquoted_.emplace_back(size > 0 ? static_cast<const char*>(field) : "", size);
    }
  };
  csv_parser parser{};
  csv_init(&parser, 0);
  csv_set_delim(&parser, separator_);
  csv_parse(&parser, line.data(), line.size(), keep, nullptr, this);
  csv_fini(&parser, keep, nullptr, this);
  csv_free(&parser);
  for (const std::string& field : unquoted_) {
    fields_.push_back(trimmed(field));
  }
}

}  // namespace programs
