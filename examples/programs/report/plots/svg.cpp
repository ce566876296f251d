#include "report/plots/svg.hpp"

#include <array>
#include <functional>

#include "report/result.hpp"
#include "text/printable.hpp"

namespace programs {
namespace {

constexpr double plot_right = Panel::width - 26;
constexpr double plot_top = 36;

double pixel(double position) { return std::round(10 * position) / 10; }

/// In pixels at a font size of 11, and generous, since the viewer chooses the font.
double character_width(std::string_view character) {
  if (character.size() > 1) {
    return character.size() == 2 ? 9 : 14;
  }
  if (std::string_view("MWmw%@#&<>=+~^").find(character) != std::string_view::npos) {
    return 11;
  }
  return character[0] >= 'A' && character[0] <= 'Z' ? 8.7 : 7;
}

/// Of the widest label, which has only digits, signs and the names of months.
double tick_width(const Ticks& ticks) {
  constexpr double digit_width = 7;
  std::size_t longest = 0;
  for (const auto& [value, label] : ticks.marks) {
    longest = std::max(longest, label.size());
  }
  return digit_width * static_cast<double>(longest);
}

/// From a vertical axis to the middle of its name, past its ticks and any rule.
double name_distance(const Ticks& ticks) {
  return std::max(tick_width(ticks) + (ticks.rule.empty() ? 19 : 34), 54.0);
}

std::string text_element(const std::string& content, double room, const std::string& attributes) {
  const std::string shown = shortened(content, room);
  return content.empty() ? ""
                         : "<text " + attributes + ">" + escaped(shown) +
                               (shown == content ? "" : "<title>" + escaped(content) + "</title>") +
                               "</text>\n";
}

std::string rectangle(double x, double y, double width, double height, const std::string& style) {
  return text("<rect x='", x, "' y='", y, "' width='", pixel(width), "' height='", pixel(height),
              "' ", style, "/>\n");
}

}  // namespace

std::string shortened(const std::string& name, double room) {
  std::string valid = printable(name);
  std::vector<std::string> characters;
  double needed = 0;
  for (const char byte : valid) {
    if ((static_cast<unsigned char>(byte) & 0xC0U) != 0x80U) {
      characters.emplace_back();
    }
    characters.back() += byte;
  }
  for (const std::string& character : characters) {
    needed += character_width(character);
  }
  if (needed <= room) {
    return valid;
  }
  std::string head;
  std::string tail;
  room -= character_width("…");
  for (std::size_t i = 0, j = characters.size() - 1;
       (room -= character_width(characters[i]) + character_width(characters[j])) >= 0; ++i, --j) {
    head += characters[i];
    tail.insert(0, characters[j]);
  }
  return head + "…" + tail;
}

std::string escaped(const std::string& text) {
  std::string safe;
  for (const char c : printable(text)) {
    if (std::string_view("&<>\"'").find(c) != std::string_view::npos) {
      safe += "&#" + std::to_string(c) + ";";
    } else {
      safe += c;
    }
  }
  return safe;
}

Panel::Panel(std::string title, Axis x, Axis y, std::optional<Axis> levels, int height)
    : title_(std::move(title)),
      x_(std::move(x)),
      y_(std::move(y)),
      levels_(std::move(levels)),
      height_(height),
      width_(levels_ ? width + colour_bar_width : width),
      left_(y_.label.empty() ? width - plot_right : name_distance(Ticks(y_)) + 10),
      bottom_(plot_top + height - margins) {}

// From dark blue to yellow, with even steps in lightness.
std::string Panel::colour(double level) const {
  constexpr std::array<std::array<double, 3>, 5> stops{
      {{68, 1, 84}, {59, 82, 139}, {33, 145, 140}, {94, 201, 98}, {253, 231, 37}}};
  const double position = 3.999 * levels_->share(level);
  const auto stop = static_cast<std::size_t>(position);
  const auto channel = [&](std::size_t c) {
    return std::lround(
        std::lerp(stops[stop][c], stops[stop + 1][c], position - std::floor(position)));
  };
  return text("rgb(", channel(0), ",", channel(1), ",", channel(2), ")");
}

double Panel::across(double x) const { return pixel(std::lerp(left_, plot_right, x_.share(x))); }

double Panel::down(const Axis& axis, double y) const {
  return pixel(std::lerp(bottom_, plot_top, axis.share(y)));
}

std::string Panel::path(const Vector& x, const Vector& y) const {
  std::string points;
  for (Index i = 0; i < x.size(); ++i) {
    points += text(across(x[i]), ",", down(y_, y[i]), " ");
  }
  return points;
}

void Panel::line(const Vector& x, const Vector& y, const std::string& style) {
  body_ += "<polyline fill='none' stroke-width='1.6' " + style + " points='" + path(x, y) + "'/>\n";
}

void Panel::clip_to(const std::vector<Matrix>& rings) {
  std::string outline;
  for (const Matrix& ring : rings) {
    outline += "M" + path(ring.col(0), ring.col(1)) + "Z";
  }
  // A page has a map for each target, and no two elements may share a name.
  const std::string id =
      text("clip", std::hash<std::string>()(outline + (levels_ ? levels_->label : "")));
  body_ = text("<clipPath id='", id, "'><path clip-rule='evenodd' d='", outline,
               "'/></clipPath>\n<g clip-path='url(#", id, ")'>\n", body_, "</g>\n");
}

void Panel::band(const Vector& x, const Vector& lower, const Vector& upper,
                 const std::string& colour) {
  body_ += "<polygon fill='" + colour + "' points='" + path(x, lower) +
           path(x.reverse(), upper.reverse()) + "'/>\n";
}

void Panel::dot(double x, double y, const std::string& style) {
  body_ += text("<circle cx='", across(x), "' cy='", down(y_, y), "' r='2.2' ", style, "/>\n");
}

void Panel::cell(double x0, double y0, double x1, double y1, const std::string& colour) {
  // Cells overlap a little, so that no seam shows between them.
  body_ += rectangle(across(x0), down(y_, y1), across(x1) - across(x0) + 0.6,
                     down(y_, y0) - down(y_, y1) + 0.6, "fill='" + colour + "'");
}

void Panel::note(double y, const std::string& text, const std::string& colour) {
  body_ +=
      text_element(text, plot_right - left_ - 12,
                   programs::text("x='", left_ + 6, "' y='", down(y_, y), "' fill='", colour, "'"));
}

std::string Panel::horizontal_axis() const {
  const auto centred_at = [](double x, double y) {
    return text("x='", x, "' y='", y, "' text-anchor='middle'");
  };
  const Ticks ticks(x_);
  std::string marks;
  const double room = tick_width(ticks) + 2;
  // Long labels stand at every other tick, and none passes the chart's edge.
  for (double free_from = 0; const auto& [value, label] : ticks.marks) {
    marks += text("<path d='M", across(value), " ", bottom_, "v4' stroke='#444'/>");
    if (across(value) - room / 2 >= free_from && across(value) + room / 2 <= width_) {
      marks += text_element(label, width, centred_at(across(value), bottom_ + 17));
      free_from = across(value) + room / 2;
    }
  }
  const double middle = (left_ + plot_right) / 2;
  return marks + text_element(x_.label, plot_right - left_, centred_at(middle, bottom_ + 36)) +
         text_element(ticks.rule, width, centred_at(middle, bottom_ + 51) + " fill='#666'");
}

std::string Panel::vertical_axis(const Axis& axis, double edge, int side) const {
  const Ticks ticks(axis);
  std::string marks;
  for (const auto& [value, label] : ticks.marks) {
    marks += text("<path d='M", edge, " ", down(axis, value), "h", 4 * side, "' stroke='#444'/>") +
             text_element(label, width,
                          text("x='", edge + 7 * side, "' y='", down(axis, value) + 4,
                               "' text-anchor='", side < 0 ? "end" : "start", "'"));
  }
  const auto upright_at = [&](double distance) {
    return text("transform='translate(", edge + side * distance + 4, ",", (plot_top + bottom_) / 2,
                ") rotate(-90)' text-anchor='middle'");
  };
  return marks + text_element(axis.label, bottom_ - plot_top, upright_at(name_distance(ticks))) +
         text_element(ticks.rule, width, upright_at(name_distance(ticks) - 15) + " fill='#666'");
}

std::string Panel::colour_bar() const {
  constexpr int steps = 64;
  constexpr double start = plot_right + 24;
  constexpr double breadth = 12;
  const double step = (bottom_ - plot_top) / steps;
  std::string bar;
  for (int i = 0; i < steps; ++i) {
    bar += rectangle(
        start, pixel(plot_top + i * step), breadth, step + 0.6,
        "fill='" + colour(std::lerp(levels_->upper, levels_->lower, (i + 0.5) / steps)) + "'");
  }
  return bar + vertical_axis(*levels_, start + breadth, 1);
}

std::string Panel::svg(int column, int row) const {
  return text("<svg x='", column * width, "' y='", row * height_, "' width='", width_, "' height='",
              height_, "' viewBox='0 0 ", width_, " ", height_,
              "' font-family='sans-serif' font-size='11' role='img' aria-label='", escaped(title_),
              "'>\n") +
         body_ + horizontal_axis() + vertical_axis(y_, left_, -1) + (levels_ ? colour_bar() : "") +
         rectangle(left_, plot_top, plot_right - left_, bottom_ - plot_top,
                   "fill='none' stroke='#444'") +
         text_element(title_, width,
                      text("x='", (left_ + plot_right) / 2,
                           "' y='22' text-anchor='middle' font-size='13' font-weight='bold'")) +
         "</svg>\n";
}

}  // namespace programs
