#include "plot.hpp"

namespace programs {
namespace {

constexpr const char* dot_style = "fill='#08519c' fill-opacity='0.55'";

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
  Panel panel("The integral, with its 95% interval", axis, {"", 0, 1.25});
  const Vector inside = Vector::LinSpaced(80, lower, upper);
  const Vector everywhere = Vector::LinSpaced(241, axis.lower, axis.upper);
  panel.band(inside, Vector::Zero(inside.size()), density(inside));
  panel.line(everywhere, density(everywhere), curve_style);
  int notes = 0;
  const auto mark = [&](double value, const std::string& label, const std::string& colour) {
    const bool visible = axis.lower <= value && value <= axis.upper;
    if (visible) {
      panel.line(Vector::Constant(2, value), Vector{{0, 1.05}},
                 "stroke-dasharray='5 3' stroke='" + colour + "'");
    }
    panel.note(1.18 - 0.07 * notes++, label + (visible ? "" : " (off the scale)"), colour);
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
  const Vector lower = prediction.mean - sds_for_95 * prediction.sd;
  const Vector upper = prediction.mean + sds_for_95 * prediction.sd;
  Panel panel("The fit, with its 95% band", Axis::around(result.inputs[0], {grid}),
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
  Panel panel("The fit, and the points", across, up,
              Axis::around(result.target, {result.rows.y}, 0));
  for (Index i = 0; i < fitted.size(); ++i) {
    panel.cell(centres(i, 0) - step[0] / 2, centres(i, 1) - step[1] / 2,
               centres(i, 0) + step[0] / 2, centres(i, 1) + step[1] / 2, panel.colour(fitted[i]));
  }
  for (Index row = 0; row < result.rows.y.size(); ++row) {
    panel.dot(result.rows.x(row, 0), result.rows.x(row, 1),
              "stroke='white' stroke-width='0.5' fill='" + panel.colour(result.rows.y[row]) + "'");
  }
  return panel;
}

}  // namespace

std::vector<Panel> fit_panels(const Result& result, std::optional<double> true_value) {
  std::vector panels{posterior_panel(result, true_value), held_out_panel(result)};
  if (result.inputs.size() <= 2) {
    panels.push_back(result.inputs.size() == 1 ? curve_panel(result) : surface_panel(result));
  }
  return panels;
}

std::string svg_plot(const std::vector<Result>& results, std::optional<double> true_value) {
  std::string charts;
  int rows = 0;
  int columns = 0;
  for (const Result& result : results) {
    columns = 0;
    for (const Panel& panel : fit_panels(result, true_value)) {
      charts += panel.svg(columns++, rows);
    }
    ++rows;
  }
  const int width =
      columns * Panel::width + (results.front().inputs.size() == 2 ? colour_bar_width : 0);
  const int height = rows * Panel::usual_height;
  return text("<svg xmlns='http://www.w3.org/2000/svg' width='", width, "' height='", height,
              "' viewBox='0 0 ", width, " ", height,
              "'>\n<rect width='100%' height='100%' fill='white'/>\n", charts, "</svg>\n");
}

}  // namespace programs
