#include "table/values/dates.hpp"

#include <date/date.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "table/fields.hpp"
#include "text/messages.hpp"

namespace programs {
namespace {

using DateParts = date::fields<std::chrono::nanoseconds>;

struct DayFormat {
  const char* format;
  bool is_ordered = true;
  /// Of a form that would otherwise match other text; 0 for any.
  std::size_t length = 0;
};

constexpr std::size_t compact_day_length = 8;

/// The first that matches is taken. A space stands for any number of them.
constexpr std::array<DayFormat, 16> day_formats{{{"%Y-%m-%d"},
                                                 {"%Y/%m/%d"},
                                                 {"%d/%m/%Y", false},
                                                 {"%d-%m-%Y", false},
                                                 {"%d. %m. %Y"},
                                                 {"%Y.%m.%d"},
                                                 {"%d-%b-%Y"},
                                                 {"%d/%b/%Y"},
                                                 {"%d %b %Y"},
                                                 {"%d. %b %Y"},
                                                 {"%b %d, %Y"},
                                                 {"%b %d %Y"},
                                                 {"%b-%d-%Y"},
                                                 {"%Y-%b-%d"},
                                                 {"%Y%m%d", true, compact_day_length},
                                                 {"%Y-%m", true, 7}}};

struct ReadParts {
  DateParts parts;
  std::string_view rest;
};

std::optional<ReadParts> read_parts(std::string_view text, const char* format) {
  thread_local std::istringstream stream;  // making one costs more than the parsing
  stream.clear();
  stream.str(std::string(text));
  DateParts parts;
  if (date::from_stream(stream, format, parts).fail()) {
    return std::nullopt;
  }
  return ReadParts{
      parts, text.substr(text.size() - std::max<std::streamsize>(stream.rdbuf()->in_avail(), 0))};
}

double seconds_in(const DateParts& parts) {
  return std::chrono::duration<double>(parts.tod.to_duration()).count();
}

}  // namespace

std::optional<WrittenDate> WrittenDate::parse(std::string_view text) {
  // Most words of a table need not be tried against each format.
  constexpr std::size_t longest = 60;
  const auto digits =
      std::count_if(text.begin(), text.end(), [](char c) { return c >= '0' && c <= '9'; });
  if (digits < 3 || text.size() > longest || text[0] == '-' || text[0] == '+' ||
      text.find_first_of("-/.: Tt") == std::string_view::npos) {
    return std::nullopt;
  }
  WrittenDate written;
  written.text_ = text;
  for (const auto& [format, is_ordered, length] : day_formats) {
    const std::optional<ReadParts> day = read_parts(text, format);
    if (!day || (length > 0 && day->rest.size() + length != text.size())) {
      continue;
    }
    const bool is_compact = length == compact_day_length;
    const bool has_time = day->rest.find_first_of("Tt ,") == 0 &&
                          written.read_time(trimmed(day->rest.substr(1)), is_compact);
    if (has_time || (day->rest.empty() && !is_compact)) {
      written.has_day_ = true;
      written.is_ordered_ = is_ordered;
      written.year_ = static_cast<int>(day->parts.ymd.year());
      written.month_ = static_cast<unsigned>(day->parts.ymd.month());
      written.day_ = length > 0 && !is_compact ? 1 : static_cast<unsigned>(day->parts.ymd.day());
      return written;
    }
  }
  return written.read_time(text, false) ? std::optional(written) : std::nullopt;
}

bool WrittenDate::read_time(std::string_view text, bool is_compact) {
  const auto digits_at = [&](std::size_t at) {
    return at < text.size() ? std::min(text.find_first_not_of("0123456789", at), text.size()) - at
                            : 0;
  };
  // With one digit of minutes, as in 12:5, it is a value and its weight.
  const std::size_t minutes = digits_at(0) + 1;
  if (is_compact ? digits_at(0) != 4 && digits_at(0) != 6 : digits_at(minutes) != 2) {
    return false;
  }
  // Where %S finds no digit, version 3.0.1 of the library converts a value that it never set.
  // Where it finds more than nine, the nanoseconds overflow.
  const std::size_t second_digits = digits_at(minutes + 3);
  const bool has_seconds =
      is_compact ? digits_at(0) == 6
                 : second_digits > 0 && second_digits <= 9 && text[minutes + 2] == ':';
  const std::string colon = is_compact ? "" : ":";
  const std::string rest = colon + "%M" + (has_seconds ? colon + "%S" : "");
  const bool is_half_day = text.ends_with('M') || text.ends_with('m');
  const std::optional<ReadParts> time =
      read_parts(text, (is_half_day ? "%I" + rest + " %p" : "%H" + rest).c_str());
  if (!time) {
    return false;
  }
  const auto& clock = time->parts.tod;
  seconds_ = seconds_in(time->parts);
  // A leap second and 24:00 are allowed.
  const bool is_on_clock =
      clock.minutes().count() < 60 && clock.seconds().count() <= 60 && seconds_ <= seconds_per_day;
  impossible_part_ = is_on_clock ? nullptr : "time";
  return read_zone(trimmed(time->rest));
}

// The library's %z takes any digits, so the offset is read as a time of day.
bool WrittenDate::read_zone(std::string_view text) {
  const std::string name = lower_case(text);
  if (name.empty() || name == "z" || name == "utc" || name == "gmt") {
    return true;
  }
  const std::string_view digits = text.substr(1);
  const char* format = digits.size() == 2 ? "%H" : (digits.size() == 4 ? "%H%M" : "%H:%M");
  const std::optional<ReadParts> offset = read_parts(digits, format);
  if (text.find_first_of("+-") != 0 || !offset || !offset->rest.empty()) {
    return false;
  }
  constexpr std::chrono::hours farthest_zone(14);
  if (offset->parts.tod.minutes().count() >= 60 ||
      offset->parts.tod.to_duration() > farthest_zone) {
    impossible_part_ = "time zone";
  }
  seconds_ -= (text[0] == '+' ? 1 : -1) * seconds_in(offset->parts);
  return true;
}

DayOrder WrittenDate::order_shown() const {
  if (is_ordered_ || std::max(day_, month_) <= 12) {
    return DayOrder::unknown;
  }
  return day_ > 12 ? DayOrder::day_first : DayOrder::month_first;
}

double WrittenDate::days(DayOrder order) const {
  constexpr int first_year = 1000;
  order = order == DayOrder::unknown ? order_shown() : order;
  if (year_ < first_year || (!is_ordered_ && order == DayOrder::unknown && day_ != month_)) {
    fail(in_quotes(text_),
         year_ < first_year ? " has no year of four digits"
                            : " could have the day or the month first",
         "; write dates as YYYY-MM-DD");
  }
  const bool swapped = !is_ordered_ && order == DayOrder::month_first;
  const date::year_month_day day =
      date::year(year_) / date::month(swapped ? day_ : month_) / date::day(swapped ? month_ : day_);
  if (!day.ok() && order_shown() != DayOrder::unknown && order_shown() != order) {
    fail(in_quotes(text_), " has the ", swapped ? "day" : "month",
         " first, unlike the column's other dates; write dates as YYYY-MM-DD");
  }
  if (!day.ok() || impossible_part_ != nullptr) {
    fail(in_quotes(text_), day.ok() ? " has" : " is", " an impossible ",
         day.ok() ? impossible_part_ : "date");
  }
  return date::sys_days(day).time_since_epoch().count() + seconds_ / seconds_per_day;
}

}  // namespace programs
