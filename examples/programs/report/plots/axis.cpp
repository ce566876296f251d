#include "report/plots/axis.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "text/messages.hpp"

namespace programs {
namespace {

constexpr double most_steps = 6;
constexpr double minutes_in_day = 1440;
constexpr double days_in_year = 365.25;

/// The least of 1, 2 or 5 times a power of ten that cuts the span into at most so many steps.
double round_step(double span) {
  const double least = span / most_steps;
  const double decade = std::pow(10, std::floor(std::log10(least)));
  double step = 10 * decade;
  for (const double multiple : {5.0, 2.0, 1.0}) {
    step = multiple * decade >= least ? multiple * decade : step;
  }
  return step;
}

/// The least of the steps that does so, or else the last.
int step_among(std::initializer_list<int> steps, double span) {
  return *std::find_if(steps.begin(), steps.end() - 1,
                       [&](int step) { return step * most_steps >= span; });
}

/// Whether multiples of the unit, up to the largest, take at most 6 digits with no exponent.
bool is_plain_tick(double largest, double unit) {
  return unit > 5e-5 && std::max(largest, 1.0) < 1e6 * std::min(unit, 1.0);
}

/// A whole number times a power of ten, such as 2.5e-8.
std::string scientific_tick(long units, int exponent) {
  std::string digits = std::to_string(std::abs(units));
  exponent += static_cast<int>(digits.size()) - 1;
  digits.erase(digits.find_last_not_of('0') + 1);
  return text(units < 0 ? "-" : "", digits[0], digits.size() > 1 ? "." : "", digits.substr(1), "e",
              exponent);
}

std::chrono::year_month_day date_of(double days) {
  return std::chrono::sys_days(std::chrono::days(std::lround(std::floor(days))));
}

std::string month_name(std::chrono::month month) {
  constexpr std::array names{"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                             "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
  return names.at(static_cast<unsigned>(month) - 1);
}

}  // namespace

Axis Axis::around(std::string label, std::initializer_list<Vector> sets, double margin) {
  double lower = std::numeric_limits<double>::infinity();
  double upper = -lower;
  for (const Vector& values : sets) {
    lower = std::min(lower, values.minCoeff());
    upper = std::max(upper, values.maxCoeff());
  }
  const double least = std::max(1e-13 * std::abs(upper), 1e-290);
  const double pad = upper - lower > least
                         ? margin * (upper - lower)
                         : std::max(0.1 * std::abs(upper), upper == 0 ? 1 : least);
  return {std::move(label), lower - pad, upper + pad};
}

Axis Axis::coded(const Coding& coding) && {
  kind = coding.kind();
  return std::move(*this);
}

double Axis::share(double value) const {
  return std::clamp((value - lower) / (upper - lower), 0.0, 1.0);
}

Ticks::Ticks(const Axis& axis) {
  if (axis.label.empty()) {
    return;
  }
  const double span = axis.upper - axis.lower;
  const bool is_date = axis.kind == Coding::Kind::date;
  const double origin = is_date ? std::floor(axis.lower) : 0;
  // Each unit must give about three ticks, and the calendar ends.
  constexpr double farthest_day = 8000 * days_in_year;
  if ((!is_date && axis.kind != Coding::Kind::time) || span * minutes_in_day < 3 ||
      std::max(-axis.lower, axis.upper) > farthest_day) {
    mark_numbers(axis.lower - origin, axis.upper - origin);
    for (auto& mark : marks) {
      mark.first += origin;
    }
    rule += is_date ? (rule.empty() ? "" : ", ") + ("days from " + date_text(origin)) : "";
    return;
  }
  if (!is_date || span < 3) {
    mark_minutes(axis.lower, axis.upper);
  } else if (span < days_in_year / 4) {
    mark_days(axis.lower, axis.upper);
  } else {
    mark_months(axis.lower, axis.upper);
  }
  rule = is_date ? "from " + date_text(origin) : "";
}

void Ticks::mark_months(double lower, double upper) {
  namespace chrono = std::chrono;
  const double years = (upper - lower) / days_in_year;
  const int step = years > most_steps ? 12 * static_cast<int>(round_step(years))
                                      : step_among({1, 2, 3, 6, 12}, 12 * years);
  const int first_year = static_cast<int>(date_of(lower).year());
  const int years_in_step = std::max(step / 12, 1);
  for (auto date = chrono::year(first_year - first_year % years_in_step) / 1 / 1;;
       date += chrono::months(step)) {
    const auto day = static_cast<double>(chrono::sys_days(date).time_since_epoch().count());
    if (day > upper) {
      return;
    }
    if (day >= lower) {
      marks.emplace_back(day, date.month() == chrono::January ? text(static_cast<int>(date.year()))
                                                              : month_name(date.month()));
    }
  }
}

void Ticks::mark_days(double lower, double upper) {
  const int step = step_among({1, 2, 3, 7, 14, 21}, upper - lower);
  for (long day = std::lround(std::ceil(lower)); static_cast<double>(day) <= upper; day += step) {
    const std::chrono::year_month_day date = date_of(static_cast<double>(day));
    marks.emplace_back(day, text(static_cast<unsigned>(date.day()), " ", month_name(date.month())));
  }
}

void Ticks::mark_minutes(double lower, double upper) {
  const int step =
      step_among({1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720}, minutes_in_day * (upper - lower));
  const double first = std::ceil(lower * minutes_in_day / step);
  for (int i = 0; i <= most_steps && (first + i) * step <= upper * minutes_in_day; ++i) {
    const double days = (first + i) * step / minutes_in_day;
    const long minute = std::lround((days - std::floor(days)) * minutes_in_day);
    marks.emplace_back(
        days, text(std::setfill('0'), std::setw(2), minute / 60, ":", std::setw(2), minute % 60));
  }
}

void Ticks::mark_numbers(double lower, double upper) {
  const double step = round_step(upper - lower);
  const int exponent = static_cast<int>(std::floor(std::log10(step) + 0.01));
  const double unit = std::pow(10, exponent);
  const double first = std::ceil(lower / step);
  // Digits that all the labels would share go into an offset, if they are too many to show.
  const double largest = std::max(std::abs(lower), std::abs(upper));
  const bool shows_all = is_plain_tick(largest, unit) || largest < 1e3 * unit;
  const double offset = shows_all ? 0 : 100 * unit * std::round(first * step / (100 * unit));
  const bool is_plain = is_plain_tick(std::max(upper - offset, offset - lower), unit);
  for (int i = 0; (first + i) * step <= upper; ++i) {
    const double value = (first + i) * step;
    const long units = std::lround((value - offset) / unit);
    marks.emplace_back(
        value, is_plain || units == 0
                   ? text(std::fixed, std::setprecision(units == 0 ? 0 : std::max(-exponent, 0)),
                          static_cast<double>(units) * unit)
                   : scientific_tick(units, exponent));
  }
  if (offset != 0) {
    rule = text("value = tick", offset > 0 ? " + " : " − ", roughly(std::abs(offset), 15));
  }
}

}  // namespace programs
