#include "report/plots/axis.hpp"

#include <algorithm>
#include <cmath>

#include "text/messages.hpp"

namespace programs {
namespace {

/// The least of 1, 2 or 5 times a power of ten that cuts the span into at most 6 steps.
double round_step(double span) {
  const double least = span / 6;
  const double decade = std::pow(10, std::floor(std::log10(least)));
  double step = 10 * decade;
  for (const double multiple : {5.0, 2.0, 1.0}) {
    step = multiple * decade >= least ? multiple * decade : step;
  }
  return step;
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
  is_date = coding.kind() == Coding::Kind::date;
  return std::move(*this);
}

double Axis::share(double value) const {
  return std::clamp((value - lower) / (upper - lower), 0.0, 1.0);
}

Ticks::Ticks(const Axis& axis) {
  if (axis.label.empty()) {
    return;
  }
  if (axis.is_date) {
    const double origin = std::floor(axis.lower);
    *this = Ticks({axis.label, axis.lower - origin, axis.upper - origin});
    for (auto& mark : marks) {
      mark.first += origin;
    }
    rule += (rule.empty() ? "" : ", ") + ("days from " + date_text(origin));
    return;
  }
  const double step = round_step(axis.upper - axis.lower);
  const double unit = std::pow(10, std::floor(std::log10(step) + 0.01));
  const double first = std::ceil(axis.lower / step);
  // Labels have at most 5 digits. Those that all would share go into the offset, and zeros into the
  // scale.
  const double largest = std::max(std::abs(axis.lower), std::abs(axis.upper));
  const double offset =
      largest < 1e4 * unit ? 0 : 100 * unit * std::round(first * step / (100 * unit));
  const double scale =
      unit < 5e-4 || std::max(axis.upper - offset, offset - axis.lower) >= 1e5 ? unit : 1;
  for (int i = 0; (first + i) * step <= axis.upper; ++i) {
    const double value = (first + i) * step;
    marks.emplace_back(value,
                       roughly(std::round((value - offset) / unit) * (unit / scale) + 0.0, 6));
  }
  if (offset != 0 || scale != 1) {
    rule = text("value = tick", scale != 1 ? " × " + roughly(scale) : "",
                offset != 0 ? (offset > 0 ? " + " : " − ") + roughly(std::abs(offset), 15) : "");
  }
}

}  // namespace programs
