#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/plots/axis.hpp"

namespace programs {

/// Text that stays text inside SVG or HTML.
std::string escaped(const std::string& text);

/// Without its middle if it is wider than `room` pixels, since long names often differ only at
/// their ends.
std::string shortened(const std::string& name, double room);

/// One chart of a figure, drawn in the data's coordinates.
class Panel {
 public:
  static constexpr int width = 380;
  static constexpr int usual_height = 360;
  /// What the title and the horizontal axis take of the height.
  static constexpr int margins = 98;

  /// With `levels`, it has a colour bar, and `colour` gives the colour of a level.
  Panel(std::string title, Axis x, Axis y, std::optional<Axis> levels = {},
        int height = usual_height);

  [[nodiscard]] std::string colour(double level) const;

  void line(const Vector& x, const Vector& y, const std::string& style);
  /// Hides what has been drawn so far, except inside an odd number of the rings.
  void clip_to(const std::vector<Matrix>& rings);
  /// Fills between two curves.
  void band(const Vector& x, const Vector& lower, const Vector& upper,
            const std::string& colour = "#c6dbef");
  void dot(double x, double y, const std::string& style);
  void cell(double x0, double y0, double x1, double y1, const std::string& colour);
  /// Text at the left of the chart, at this height.
  void note(double y, const std::string& text, const std::string& colour);

  /// An element of its own, with its axes, at this place in a figure.
  [[nodiscard]] std::string svg(int column = 0, int row = 0) const;

 private:
  [[nodiscard]] double across(double x) const;
  [[nodiscard]] double down(const Axis& axis, double y) const;
  [[nodiscard]] std::string path(const Vector& x, const Vector& y) const;
  [[nodiscard]] std::string horizontal_axis() const;
  /// `side` is -1 for one at the left of `edge`, and 1 at its right.
  [[nodiscard]] std::string vertical_axis(const Axis& axis, double edge, int side) const;
  [[nodiscard]] std::string colour_bar() const;

  std::string title_;
  Axis x_;
  Axis y_;
  std::optional<Axis> levels_;
  int height_;
  int width_;
  double left_;
  double bottom_;
  std::string body_;
};

/// What a colour bar adds to a panel's width.
inline constexpr int colour_bar_width = 124;

}  // namespace programs
