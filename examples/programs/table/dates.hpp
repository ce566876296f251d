#pragma once

// Dates and times, as days since the start of 1970 in UTC. A time with no date is a part of a day.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace programs {

/// Which comes first in a date such as 03/04/2024.
enum class DayOrder : std::uint8_t { unknown, day_first, month_first };

/// The parts of a date or a time as it was written, which may be an impossible one.
class WrittenDate {
 public:
  /// Nothing, unless it has the shape of one: 2024-03-01, 2024/3/1, 1.3.2024, 03/01/2024, 1 Mar
  /// 2024 or March 1, 2024; a time such as 14:30, 2:30:05 PM or 14:30:05.2+01:00; or both.
  static std::optional<WrittenDate> parse(std::string_view text);

  [[nodiscard]] bool has_day() const { return has_day_; }

  /// The order that this date proves its file to have.
  [[nodiscard]] DayOrder order_shown() const;

  /// Throws, with the cause, if it is impossible or could be read in two ways.
  [[nodiscard]] double days(DayOrder order = DayOrder::unknown) const;

 private:
  bool read_day(std::string_view text);
  bool read_time(std::string_view text);

  std::string text_;
  bool has_day_ = false;
  bool is_ordered_ = true;  // otherwise the month and the day may be the other way round
  bool has_century_ = true;
  int year_ = 1970;
  int month_ = 1;
  int day_ = 1;
  bool is_on_clock_ = true;
  double seconds_ = 0;
};

/// ISO 8601, to the microsecond, and without the parts that are zero.
std::string date_text(double days);
std::string time_text(double days);

}  // namespace programs
