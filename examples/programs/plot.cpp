#include <array>
#include <bquad/core/numbers.hpp>

#include "result.hpp"
#include "svg.hpp"

namespace programs {
namespace {

constexpr const char* curve_style = "stroke='#08519c'";
constexpr const char* dot_style = "fill='#08519c' fill-opacity='0.55'";

/// From dark blue at 0 to yellow at 1, with even steps in lightness.
std::string colour_at(double level) {
  constexpr std::array<std::array<double, 3>, 5> stops{
      {{68, 1, 84}, {59, 82, 139}, {33, 145, 140}, {94, 201, 98}, {253, 231, 37}}};
  const double position = 3.999 * std::clamp(level, 0.0, 1.0);
  const auto stop = static_cast<std::size_t>(position);
  const auto channel = [&](std::size_t c) {
    return std::lround(
        std::lerp(stops[stop][c], stops[stop + 1][c], position - std::floor(position)));
  };
  return text("rgb(", channel(0), ",", channel(1), ",", channel(2), ")");
}

Panel posterior_panel(const Result& result, std::optional<double> true_value) {
  const bquad::Estimate& estimate = result.estimate;
  const auto [lower, upper] = estimate.interval(0.95);
  const double half = upper - estimate.mean;
  const Axis axis =
      Axis::around("integral of " + result.target,
                   {Vector{{lower - half, upper + half, true_value.value_or(lower)}}});
  const auto density = [&](const Vector& values) -> Vector {
    const double dof = std::min(estimate.degrees_of_freedom, 1e6);
    return (1 + ((values.array() - estimate.mean) / std::max(estimate.sd, 1e-300)).square() / dof)
        .pow(-(dof + 1) / 2);
  };
  Panel panel("Posterior, with its 95% interval", axis, {"", 0, 1.3});
  const Vector inside = Vector::LinSpaced(80, lower, upper);
  const Vector everywhere = Vector::LinSpaced(241, axis.lower, axis.upper);
  panel.band(inside, Vector::Zero(inside.size()), density(inside));
  panel.line(everywhere, density(everywhere), curve_style);
  int notes = 0;
  const auto mark = [&](double value, const std::string& label, const std::string& colour) {
    const bool visible = axis.lower <= value && value <= axis.upper;
    if (visible) {
      panel.line(Vector::Constant(2, value), Vector{{0, 1.08}},
                 "stroke-dasharray='5 3' stroke='" + colour + "'");
    }
    panel.note(notes++, label + (visible ? "" : " (off the scale)"), colour);
  };
  mark(result.plain_average, "plain average", "#d94801");
  if (true_value) {
    mark(*true_value, "true value", "#238b45");
  }
  return panel;
}

Panel held_out_panel(const Result& result) {
  Axis across = Axis::around(result.target, {result.rows.y, result.rows.held_out});
  Axis up = across;
  up.label = "predicted from the other points";
  Panel panel("Leave-one-out check", across, up);
  const Vector ends{{across.lower, across.upper}};
  panel.line(ends, ends, "stroke='#999'");
  for (Index row = 0; row < result.rows.y.size(); ++row) {
    panel.dot(result.rows.y[row], result.rows.held_out[row], dot_style);
  }
  return panel;
}

Panel curve_panel(const Result& result) {
  const Vector grid = Vector::LinSpaced(240, result.rows.x.minCoeff(), result.rows.x.maxCoeff());
  const bquad::Prediction prediction = result.surrogate.predict(grid);
  const Vector lower = prediction.mean - 1.96 * prediction.sd;
  const Vector upper = prediction.mean + 1.96 * prediction.sd;
  Panel panel("Fitted function, with its 95% band", Axis::around(result.inputs[0], {grid}),
              Axis::around(result.target, {lower, upper, result.rows.y}));
  panel.band(grid, lower, upper);
  for (Index row = 0; row < result.rows.y.size(); ++row) {
    panel.dot(result.rows.x(row, 0), result.rows.y[row], "fill='#222' fill-opacity='0.6'");
  }
  panel.line(grid, prediction.mean, curve_style);
  return panel;
}

Panel surface_panel(const Result& result) {
  constexpr Index cells = 48;
  const Axis across = Axis::around(result.inputs[0], {result.rows.x.col(0)}, 0);
  const Axis up = Axis::around(result.inputs[1], {result.rows.x.col(1)}, 0);
  const Vector step{{(across.upper - across.lower) / cells, (up.upper - up.lower) / cells}};
  Matrix centres(cells * cells, 2);
  for (Index i = 0; i < cells; ++i) {
    centres.col(0)
        .segment(i * cells, cells)
        .setConstant(across.lower + (static_cast<double>(i) + 0.5) * step[0]);
    centres.col(1)
        .segment(i * cells, cells)
        .setLinSpaced(up.lower + step[1] / 2, up.upper - step[1] / 2);
  }
  const Vector fitted = result.surrogate.predict(centres).mean;
  const Axis levels = Axis::around("", {result.rows.y}, 0);
  const auto colour = [&](double value) {
    return colour_at((value - levels.lower) / (levels.upper - levels.lower));
  };
  Panel panel(text("Fit, from ", roughly(levels.lower, 4), " (dark) to ", roughly(levels.upper, 4),
                   " (light)"),
              across, up);
  for (Index i = 0; i < fitted.size(); ++i) {
    panel.cell(centres(i, 0) - step[0] / 2, centres(i, 1) - step[1] / 2,
               centres(i, 0) + step[0] / 2, centres(i, 1) + step[1] / 2, colour(fitted[i]));
  }
  for (Index row = 0; row < result.rows.y.size(); ++row) {
    panel.dot(result.rows.x(row, 0), result.rows.x(row, 1),
              "stroke='white' stroke-width='0.5' fill='" + colour(result.rows.y[row]) + "'");
  }
  return panel;
}

}  // namespace

std::string svg_plot(const std::vector<Result>& results, std::optional<double> true_value) {
  const Index dimension = results.front().rows.x.cols();
  const int width = (dimension <= 2 ? 3 : 2) * Panel::width;
  const auto height = static_cast<int>(results.size()) * Panel::height;
  std::string svg = text("<svg xmlns='http://www.w3.org/2000/svg' width='", width, "' height='",
                         height, "' viewBox='0 0 ", width, " ", height,
                         "' font-family='sans-serif' font-size='11'>\n<rect "
                         "width='100%' height='100%' fill='white'/>\n");
  int row = 0;
  for (const Result& result : results) {
    svg += posterior_panel(result, true_value).svg(0, row) + held_out_panel(result).svg(1, row);
    if (dimension <= 2) {
      svg += (dimension == 1 ? curve_panel(result) : surface_panel(result)).svg(2, row);
    }
    ++row;
  }
  return svg + "</svg>\n";
}

}  // namespace programs
