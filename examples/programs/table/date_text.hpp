#pragma once

// Dates and times are days since the start of 1970 in UTC. A time with no date is a part of a day.

#include <cstdint>
#include <string>

namespace programs {

inline constexpr double seconds_per_day = 86400;

/// Which comes first in a date such as 03/04/2024.
enum class DayOrder : std::uint8_t { unknown, day_first, month_first };

/// ISO 8601, to the microsecond, and without the parts that are zero.
std::string date_text(double days);
std::string time_text(double days);

}  // namespace programs
