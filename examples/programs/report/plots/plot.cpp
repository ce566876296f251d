#include "report/plots/plot.hpp"

#include "region/compass.hpp"
#include "report/curve/curve_plots.hpp"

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
  Panel panel("The integral, with its 95% interval", axis, {"", 0, 1.35});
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
    panel.note(1.28 - 0.07 * notes++, label + (visible ? "" : " (off the scale)"), colour);
  };
  mark(result.plain_average, "plain average of the rows", "#d94801");
  panel.note(1.28 - 0.07 * notes++, "which ignores the measure", "#d94801");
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
  const Vector& lower = prediction.lower;
  const Vector& upper = prediction.upper;
  Panel panel("The fit, with its 95% band",
              Axis::around(result.inputs[0], {grid}).coded(result.law->codings[0]),
              Axis::around(result.target, {lower, upper, result.rows.y}));
  panel.band(grid, lower, upper);
  for (Index row = 0; row < result.rows.y.size(); ++row) {
    panel.dot(result.rows.x(row, 0), result.rows.y[row], "fill='#222' fill-opacity='0.6'");
  }
  panel.line(grid, prediction.mean, curve_style);
  return panel;
}

/// Which of the two `axes` runs across a map, so that north is up.
Index east_side(const Result& result, const std::vector<Index>& axes) {
  const Compass compass =
      compass_of({result.inputs[axes[0]], result.inputs[axes[1]]}).value_or(Compass());
  return compass.north_first ? 1 : 0;
}

/// One of the two `axes`, wide enough for the rows and any region.
Axis map_axis(const Result& result, const std::vector<Index>& axes, Index side) {
  const std::optional<bquad::Region>& region = result.law->region;
  const Vector column = result.rows.x.col(axes[side]);
  const Vector ends =
      region ? Vector{{region->support().lower[side], region->support().upper[side]}} : column;
  return Axis::around(result.inputs[axes[side]], {column, ends}, region ? 0.02 : 0)
      .coded(result.law->codings[axes[side]]);
}

/// Closed, and without vertices closer than half a pixel, so that a coastline makes a small file.
std::vector<Matrix> visible_rings(const bquad::Region& region, Index east) {
  const Eigen::Array2d visible =
      (region.support().upper - region.support().lower) / (2 * Panel::width);
  std::vector<Matrix> rings;
  for (const Matrix& ring : region.rings()) {
    std::vector<Index> shown{0};
    for (Index vertex = 1; vertex < ring.rows(); ++vertex) {
      if (((ring.row(vertex) - ring.row(shown.back())).transpose().array().abs() > visible).any()) {
        shown.push_back(vertex);
      }
    }
    shown.push_back(0);
    rings.emplace_back(ring(shown, std::vector{east, 1 - east}));
  }
  return rings;
}

/// Keeps what is drawn to any region, and adds its outline and the rows in the colours of their
/// values.
void draw_map(Panel& panel, const Result& result, const std::vector<Index>& axes) {
  const Index east = east_side(result, axes);
  if (const std::optional<bquad::Region>& region = result.law->region) {
    const std::vector<Matrix> rings = visible_rings(*region, east);
    panel.clip_to(rings);
    for (const Matrix& ring : rings) {
      panel.line(ring.col(0), ring.col(1),
                 "class='region' stroke='#e31a1c' stroke-linejoin='round'");
    }
  }
  for (Index row = 0; row < result.rows.y.size(); ++row) {
    panel.dot(result.rows.x(row, axes[east]), result.rows.x(row, axes[1 - east]),
              "stroke='#333' stroke-width='0.5' fill='" + panel.colour(result.rows.y[row]) + "'");
  }
}

Panel surface_panel(const Result& result) {
  constexpr Index cells = 48;
  const Index east = east_side(result, {0, 1});
  const Axis across = map_axis(result, {0, 1}, east);
  const Axis up = map_axis(result, {0, 1}, 1 - east);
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
  const Vector fitted =
      result.surrogate.predict(east == 0 ? centres : Matrix(centres.rowwise().reverse())).mean;
  Panel panel("The fit, and the points", across, up,
              Axis::around(result.target, {result.rows.y}, 0));
  for (Index i = 0; i < fitted.size(); ++i) {
    panel.cell(centres(i, 0) - step[0] / 2, centres(i, 1) - step[1] / 2,
               centres(i, 0) + step[0] / 2, centres(i, 1) + step[1] / 2, panel.colour(fitted[i]));
  }
  draw_map(panel, result, {0, 1});
  return panel;
}

/// For a region among further inputs, where the fit is no surface.
Panel map_panel(const Result& result) {
  const std::vector<Index>& axes = result.law->region_axes;
  const Index east = east_side(result, axes);
  Panel panel("The region, and the points", map_axis(result, axes, east),
              map_axis(result, axes, 1 - east), Axis::around(result.target, {result.rows.y}, 0));
  draw_map(panel, result, axes);
  return panel;
}

bool has_categories(const Result& result) {
  return std::any_of(result.law->codings.begin(), result.law->codings.end(),
                     [](const Coding& coding) { return coding.kind() == Coding::Kind::category; });
}

}  // namespace

std::vector<Panel> fit_panels(const Result& result, std::optional<double> true_value) {
  std::vector panels{posterior_panel(result, true_value), held_out_panel(result)};
  if (result.inputs.size() <= 2 && !has_categories(result)) {
    panels.push_back(result.inputs.size() == 1 ? curve_panel(result) : surface_panel(result));
  } else if (result.law->region) {
    panels.push_back(map_panel(result));
  }
  return panels;
}

std::string svg_plot(const Findings& findings, std::optional<double> true_value) {
  std::vector<std::vector<Panel>> grid;
  if (findings.is_long_curve()) {
    grid.push_back({band_panel(findings, band_answers(findings))});
  } else {
    for (const Result& result : findings.results) {
      grid.push_back(fit_panels(result, true_value));
    }
  }
  std::string charts;
  int rows = 0;
  int columns = 0;
  for (const std::vector<Panel>& row : grid) {
    columns = 0;
    for (const Panel& panel : row) {
      charts += panel.svg(columns++, rows);
    }
    ++rows;
  }
  const int width = columns * Panel::width +
                    (columns > 2 && findings.results[0].inputs.size() > 1 ? colour_bar_width : 0);
  const int height = rows * Panel::usual_height;
  return text(plot_start, " xmlns='http://www.w3.org/2000/svg' width='", width, "' height='",
              height, "' viewBox='0 0 ", width, " ", height,
              "'>\n<rect width='100%' height='100%' fill='white'/>\n", charts, "</svg>\n");
}

}  // namespace programs
