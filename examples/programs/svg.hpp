#pragma once

#include <sstream>
#include <string>

#include "table.hpp"

namespace programs {

struct Axis {
  std::string label;
  double lower = 0;
  double upper = 1;

  /// One that holds the values, with a margin.
  static Axis around(std::string label, std::initializer_list<Vector> sets, double margin = 0.04);
};

/// Text that stays text inside SVG.
std::string escaped(const std::string& text);

/// One chart of a figure, drawn in the data's coordinates.
class Panel {
 public:
  static constexpr int width = 380;
  static constexpr int height = 360;

  Panel(std::string title, Axis x, Axis y);

  void line(const Vector& x, const Vector& y, const std::string& style);
  /// Fills between two curves.
  void band(const Vector& x, const Vector& lower, const Vector& upper);
  void dot(double x, double y, const std::string& style);
  void cell(double x0, double y0, double x1, double y1, const std::string& colour);
  void note(int row, const std::string& text, const std::string& colour);

  /// With its axes, at this place in the figure.
  [[nodiscard]] std::string svg(int column, int row) const;

 private:
  [[nodiscard]] double across(double x) const;
  [[nodiscard]] double down(double y) const;
  [[nodiscard]] std::string path(const Vector& x, const Vector& y) const;
  [[nodiscard]] std::string ticks() const;

  std::string title_;
  Axis x_;
  Axis y_;
  std::string body_;
};

}  // namespace programs
