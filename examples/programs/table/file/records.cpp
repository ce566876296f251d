#include "table/file/records.hpp"

#include <algorithm>

#include "table/delimited.hpp"
#include "table/fields.hpp"
#include "text/messages.hpp"

namespace programs {
namespace {

bool has_odd_quotes(std::string_view line) {
  return std::count(line.begin(), line.end(), '"') % 2 == 1;
}

/// Whether a quoted field is still open at the end of the line. A quote within a field, as for
/// inches, opens none.
bool ends_inside_quotes(std::string_view line) {
  const std::size_t first = line.find('"');
  return first != std::string_view::npos && has_odd_quotes(line) &&
         comment_sign_length(line) == 0 &&
         (first == 0 || std::string_view(",;\t|").find(line[first - 1]) != std::string_view::npos);
}

}  // namespace

bool is_blank(std::string_view line) {
  return trimmed(line).find_first_not_of(" \t,;|\"\x1A") == std::string_view::npos;
}

bool is_rule(std::string_view line) {
  if (line.starts_with("```")) {
    return true;
  }
  return line.find_first_not_of(" \t-=+|:") == std::string_view::npos &&
         (line.find("---") != std::string_view::npos || line.find("===") != std::string_view::npos);
}

bool is_ignorable(std::string_view line) { return comment_sign_length(line) > 0 || is_blank(line); }

bool Records::next(Record& record) {
  if (peeked_.empty()) {
    return read(record);
  }
  record = std::move(peeked_.front());
  peeked_.pop_front();
  return true;
}

const Record* Records::peek(std::size_t skipped) {
  for (Record record; peeked_.size() <= skipped && read(record);) {
    peeked_.push_back(record);
  }
  return skipped < peeked_.size() ? &peeked_[skipped] : nullptr;
}

bool Records::read(Record& record) {
  std::optional<std::string_view> line;
  record.follows_blank = false;
  while ((line = lines_.next()) && is_blank(*line)) {
    record.follows_blank = true;
  }
  if (!line) {
    return false;
  }
  record.number = lines_.number();
  record.text = *line;
  record.breaks.clear();
  for (bool is_open = ends_inside_quotes(*line); is_open; is_open = !has_odd_quotes(*line)) {
    line = lines_.next();
    if (!line || record.text.size() >= longest_line) {
      fail(file().name(), ", line ", record.number, ": a quote is never closed");
    }
    record.text += ' ';
    record.breaks.push_back(record.text.size());
    record.text += *line;
  }
  record.has_line_end = lines_.was_ended();
  return true;
}

void Records::rewind() {
  lines_.rewind();
  peeked_.clear();
}

}  // namespace programs
