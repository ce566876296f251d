#include "svg.hpp"

#include <bquad/core/errors.hpp>

#include "result.hpp"

namespace programs {
namespace {

constexpr double plot_left = 74;
constexpr double plot_right = Panel::width - 18;
constexpr double plot_top = 36;
constexpr double plot_bottom = Panel::height - 52;

double pixel(double position) { return std::round(10 * position) / 10; }

/// Round values within the axis, with their labels.
std::vector<std::pair<double, std::string>> tick_marks(const Axis& axis) {
  const double largest = std::max(std::abs(axis.lower), std::abs(axis.upper));
  const double span = axis.upper - axis.lower;
  const double rough = span / (largest > 1e3 * span ? 2.5 : 5.5);  // long labels need room
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  double step = 10 * decade;
  for (const double multiple : {5.0, 2.0, 1.0}) {
    step = multiple * decade >= rough ? multiple * decade : step;
  }
  std::vector<std::pair<double, std::string>> marks;
  for (int i = 0; i < 8; ++i) {
    const double value = (std::ceil(axis.lower / step) + i) * step + 0.0;
    if (value <= axis.upper) {
      marks.emplace_back(
          value,
          roughly(value, std::clamp(static_cast<int>(std::log10(largest / step)) + 2, 5, 16)));
    }
  }
  return marks;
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

std::string escaped(const std::string& text) {
  std::string safe;
  for (const char c : valid_utf8(text)) {
    if (std::string_view("&<>\"'").find(c) != std::string_view::npos) {
      safe += "&#" + std::to_string(c) + ";";
    } else {
      safe += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
  }
  return safe;
}

Panel::Panel(std::string title, Axis x, Axis y)
    : title_(std::move(title)), x_(std::move(x)), y_(std::move(y)) {}

double Panel::across(double x) const {
  return pixel(std::lerp(plot_left, plot_right,
                         std::clamp((x - x_.lower) / (x_.upper - x_.lower), 0.0, 1.0)));
}
double Panel::down(double y) const {
  return pixel(std::lerp(plot_bottom, plot_top,
                         std::clamp((y - y_.lower) / (y_.upper - y_.lower), 0.0, 1.0)));
}

std::string Panel::path(const Vector& x, const Vector& y) const {
  std::string points;
  for (Index i = 0; i < x.size(); ++i) {
    points += text(across(x[i]), ",", down(y[i]), " ");
  }
  return points;
}

void Panel::line(const Vector& x, const Vector& y, const std::string& style) {
  body_ += "<polyline fill='none' stroke-width='1.6' " + style + " points='" + path(x, y) + "'/>\n";
}

void Panel::band(const Vector& x, const Vector& lower, const Vector& upper) {
  body_ += "<polygon fill='#c6dbef' points='" + path(x, lower) +
           path(x.reverse(), upper.reverse()) + "'/>\n";
}

void Panel::dot(double x, double y, const std::string& style) {
  body_ += text("<circle cx='", across(x), "' cy='", down(y), "' r='2.2' ", style, "/>\n");
}

void Panel::cell(double x0, double y0, double x1, double y1, const std::string& colour) {
  // Cells overlap a little, so that no seam shows between them.
  body_ += text("<rect x='", across(x0), "' y='", down(y1), "' width='",
                pixel(across(x1) - across(x0) + 0.6), "' height='",
                pixel(down(y0) - down(y1) + 0.6), "' fill='", colour, "'/>\n");
}

void Panel::note(int row, const std::string& text, const std::string& colour) {
  body_ += programs::text("<text x='", plot_left + 6, "' y='", plot_top + 15 * (row + 1),
                          "' fill='", colour, "'>", escaped(text), "</text>\n");
}

std::string Panel::ticks() const {
  std::string marks;
  for (const auto& [value, label] : tick_marks(x_)) {
    marks += text("<path d='M", across(value), " ", plot_bottom, "v4' stroke='#444'/><text x='",
                  across(value), "' y='", plot_bottom + 17, "' text-anchor='middle'>", label,
                  "</text>\n");
  }
  for (const auto& [value, label] :
       y_.label.empty() ? decltype(tick_marks(y_))() : tick_marks(y_)) {
    marks +=
        text("<path d='M", plot_left, " ", down(value), "h-4' stroke='#444'/><text x='",
             plot_left - 7, "' y='", down(value) + 4, "' text-anchor='end'>", label, "</text>\n");
  }
  return marks;
}

std::string Panel::svg(int column, int row) const {
  constexpr double middle = (plot_left + plot_right) / 2;
  return text("<g transform='translate(", column * width, ",", row * height, ")'>\n", body_,
              ticks(), "<rect x='", plot_left, "' y='", plot_top, "' width='",
              plot_right - plot_left, "' height='", plot_bottom - plot_top,
              "' fill='none' stroke='#444'/>\n") +
         text("<text x='", middle,
              "' y='24' text-anchor='middle' font-size='13' font-weight='bold'>", escaped(title_),
              "</text>\n<text x='", middle, "' y='", height - 16, "' text-anchor='middle'>",
              escaped(x_.label), "</text>\n<text transform='translate(18,",
              (plot_top + plot_bottom) / 2, ") rotate(-90)' text-anchor='middle'>",
              escaped(y_.label), "</text>\n</g>\n");
}

}  // namespace programs
