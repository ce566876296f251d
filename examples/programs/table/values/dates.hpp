#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "table/date_text.hpp"

namespace programs {

/// The parts of a date or a time as it was written, which may be an impossible one.
class WrittenDate {
 public:
  /// Nothing, unless it has the shape of one: 2024-03-01, 2024/3/1, 1.3.2024, 03/01/2024, 1 Mar
  /// 2024 or March 1, 2024; a time such as 14:30, 2:30:05 PM or 14:30:05.2+01:00; both; or
  /// 20240301T143005Z.
  static std::optional<WrittenDate> parse(std::string_view text);

  [[nodiscard]] bool has_day() const { return has_day_; }

  /// The order that this date proves its file to have.
  [[nodiscard]] DayOrder order_shown() const;

  /// Since the start of 1970 in UTC. Throws, with the cause, if it is impossible or could be read
  /// in two ways.
  [[nodiscard]] double days(DayOrder order = DayOrder::unknown) const;

 private:
  bool read_time(std::string_view text, bool is_compact);
  bool read_zone(std::string_view text);

  std::string text_;
  bool has_day_ = false;
  bool is_ordered_ = true;  // otherwise the month and the day may be the other way round
  int year_ = 1970;
  unsigned month_ = 1;
  unsigned day_ = 1;
  double seconds_ = 0;
  const char* impossible_part_ = nullptr;
};

}  // namespace programs
