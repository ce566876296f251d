#include "table/dates.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <vector>

#include "table/fields.hpp"
#include "text/messages.hpp"

namespace programs {
namespace {

namespace chrono = std::chrono;

constexpr double seconds_per_day = 86400;
constexpr std::string_view digit_characters = "0123456789";

/// Of at most 4 digits.
std::optional<int> whole_number(std::string_view text) {
  return text.empty() || text.size() > 4 ||
                 text.find_first_not_of(digit_characters) != std::string_view::npos
             ? std::nullopt
             : std::optional(std::stoi(std::string(text)));
}

std::optional<int> month_named(std::string_view word) {
  constexpr std::array<std::string_view, 12> names{"january",   "february", "march",    "april",
                                                   "may",       "june",     "july",     "august",
                                                   "september", "october",  "november", "december"};
  const std::string lower = lower_case(word);
  for (int month = 0; month < 12 && word.size() >= 3; ++month) {
    if (names[month].starts_with(lower)) {
      return month + 1;
    }
  }
  return std::nullopt;
}

std::vector<std::string_view> words_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (std::size_t start = 0;
       (start = text.find_first_not_of(separators, start)) != std::string_view::npos;) {
    words.push_back(text.substr(start, text.find_first_of(separators, start) - start));
    start += words.back().size();
  }
  return words;
}

/// The seconds by which a zone such as "z", "+01:00" or "-0530" is ahead of UTC.
std::optional<int> zone_offset(std::string zone) {
  if (zone.empty() || zone == "z" || zone == "utc") {
    return 0;
  }
  std::erase(zone, ':');
  zone += zone.size() == 3 ? "00" : "";
  const std::optional<int> clock = whole_number(std::string_view(zone).substr(1));
  if (zone.size() != 5 || !clock || (zone[0] != '+' && zone[0] != '-')) {
    return std::nullopt;
  }
  return (zone[0] == '+' ? 60 : -60) * (*clock / 100 * 60 + *clock % 100);
}

std::string padded(long long value, int width = 2) {
  return text(std::setw(width), std::setfill('0'), value);
}

std::string clock_text(chrono::microseconds since_midnight) {
  const chrono::hh_mm_ss clock(since_midnight);
  const auto fraction = clock.subseconds().count();
  return padded(clock.hours().count()) + ":" + padded(clock.minutes().count()) + ":" +
         padded(clock.seconds().count()) + (fraction > 0 ? "." + padded(fraction, 6) : "");
}

chrono::microseconds microseconds_in(double days) {
  constexpr double latest = 2.9e6;     // the year 9909
  constexpr double earliest = -7.1e5;  // the year 26
  require(days > earliest && days < latest, "a date lies ", roughly(days),
          " days from 1970, beyond the calendar; check the measure");
  return chrono::microseconds(std::llround(days * seconds_per_day * 1e6));
}

}  // namespace

std::optional<WrittenDate> WrittenDate::parse(std::string_view text) {
  WrittenDate date;
  date.text_ = text;
  std::string_view day = text;
  if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
    const std::size_t start = text.substr(0, colon).find_last_not_of(digit_characters) + 1;
    if (!date.read_time(text.substr(start))) {
      return std::nullopt;
    }
    day = text.substr(0, start);
    day.remove_suffix(day.ends_with('T') || day.ends_with('t') ? 1 : 0);
    if (start == 0) {
      return date;
    }
  }
  return date.read_day(trimmed(day)) ? std::optional(date) : std::nullopt;
}

bool WrittenDate::read_day(std::string_view text) {
  std::vector<std::string_view> words = words_of(text, "-/., ");
  if (words.size() == 2 && text.size() == 7 && text[4] == '-') {  // a month
    words.emplace_back("1");
  }
  if (words.size() != 3) {
    return false;
  }
  if (words[0].size() == 4 && whole_number(words[0])) {
    std::swap(words[0], words[2]);
  } else if (month_named(words[0])) {
    std::swap(words[0], words[1]);
  } else {
    is_ordered_ = month_named(words[1]) || text.find('.') != std::string_view::npos;
  }
  const std::optional<int> day = whole_number(words[0]);
  const std::optional<int> month =
      month_named(words[1]) ? month_named(words[1]) : whole_number(words[1]);
  const std::optional<int> year = whole_number(words[2]);
  if (!day || !month || !year || std::max(*day, *month) > 99 || words[2].size() % 2 != 0) {
    return false;
  }
  has_day_ = true;
  has_century_ = words[2].size() == 4;
  day_ = *day;
  month_ = *month;
  year_ = *year;
  return true;
}

bool WrittenDate::read_time(std::string_view text) {
  const std::size_t end = std::min(text.find_first_not_of("0123456789:.,"), text.size());
  const std::vector<std::string_view> words = words_of(text.substr(0, end), ":");
  if (words.size() < 2 || words.size() > 3) {
    return false;
  }
  const std::string rest = lower_case(trimmed(text.substr(end)));
  const bool is_half_day = rest == "am" || rest == "pm";
  const std::optional<int> hour = whole_number(words[0]);
  const std::optional<int> minute = whole_number(words[1]);
  const std::optional<double> second = words.size() > 2 ? parse_number(words[2], true) : 0.0;
  const std::optional<int> offset = is_half_day ? 0 : zone_offset(rest);
  if (!hour || !minute || !second || !offset || words[1].size() != 2) {
    return false;
  }
  const double clock =
      ((is_half_day ? *hour % 12 + (rest == "pm" ? 12 : 0) : *hour) * 60 + *minute) * 60 + *second;
  is_on_clock_ =
      *minute < 60 && *second < 61 && clock <= seconds_per_day && (!is_half_day || *hour <= 12);
  seconds_ = clock - *offset;
  return true;
}

DayOrder WrittenDate::order_shown() const {
  if (is_ordered_ || std::max(day_, month_) <= 12) {
    return DayOrder::unknown;
  }
  return day_ > 12 ? DayOrder::day_first : DayOrder::month_first;
}

double WrittenDate::days(DayOrder order) const {
  order = order == DayOrder::unknown ? order_shown() : order;
  if (!has_century_ || (!is_ordered_ && order == DayOrder::unknown && day_ != month_)) {
    fail(in_quotes(text_),
         has_century_ ? " could have the day or the month first" : " has a year of two digits",
         "; write dates as YYYY-MM-DD");
  }
  const bool swapped = !is_ordered_ && order == DayOrder::month_first;
  const chrono::year_month_day date =
      chrono::year(year_) / (swapped ? day_ : month_) / (swapped ? month_ : day_);
  if (!date.ok() || !is_on_clock_) {
    fail(in_quotes(text_), " is an impossible ", date.ok() ? "time" : "date");
  }
  return static_cast<double>(chrono::sys_days(date).time_since_epoch().count()) +
         seconds_ / seconds_per_day;
}

std::string date_text(double days) {
  const chrono::sys_time<chrono::microseconds> moment(microseconds_in(days));
  const chrono::sys_days midnight = chrono::floor<chrono::days>(moment);
  const chrono::year_month_day date(midnight);
  return padded(static_cast<int>(date.year()), 4) + "-" +
         padded(static_cast<unsigned>(date.month())) + "-" +
         padded(static_cast<unsigned>(date.day())) +
         (moment > midnight ? "T" + clock_text(moment - midnight) : "");
}

std::string time_text(double days) {
  return days >= 0 && days <= 1 ? clock_text(microseconds_in(days)) : exact_text(days);
}

}  // namespace programs
