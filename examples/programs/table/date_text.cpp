#include "table/date_text.hpp"

#include <chrono>
#include <cmath>

#include "table/fields.hpp"
#include "text/messages.hpp"

namespace programs {
namespace {

namespace chrono = std::chrono;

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
