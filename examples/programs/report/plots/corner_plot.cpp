#include "report/plots/corner_plot.hpp"

#include <algorithm>

#include "report/plots/svg.hpp"

namespace programs {
namespace {

/// In pixels.
constexpr int corner_cell = 132;
constexpr int corner_step = corner_cell + 8;
constexpr int corner_margin = 96;

constexpr int corner_bins = 22;
constexpr int corner_bin = corner_cell / corner_bins;

/// It leaves out the farthest draws, which would squeeze the rest.
Axis bulk_axis(const std::string& name, Vector values, const Coding& coding) {
  std::sort(values.begin(), values.end());
  const Index tail = values.size() / 500;
  return Axis::around(name, {Vector{{values[tail], values[values.size() - 1 - tail]}}}, 0.1)
      .coded(coding);
}

/// The draws in each pair of bins.
Matrix pair_counts(const Vector& x, const Axis& across, const Vector& y, const Axis& up) {
  Matrix counts = Matrix::Zero(corner_bins, corner_bins);
  for (Index row = 0; row < x.size(); ++row) {
    const double a = across.share(x[row]);
    const double b = up.share(y[row]);
    if (std::min(a, b) > 0 && std::max(a, b) < 1) {
      counts(static_cast<Index>(a * corner_bins), static_cast<Index>(b * corner_bins)) += 1;
    }
  }
  return counts;
}

std::string corner_bar(Index column, double top, double height, double opacity) {
  return text("<rect x='", column * corner_bin, "' y='", roughly(top, 4), "' width='", corner_bin,
              "' height='", roughly(height, 4), "' opacity='", roughly(opacity), "'/>");
}

std::string corner_cell_body(const Matrix& counts, bool is_diagonal) {
  const double most = std::max(counts.maxCoeff(), 1.0);
  std::string body;
  for (Index i = 0; i < corner_bins; ++i) {
    for (Index j = 0; j < corner_bins; ++j) {
      if (const double share = counts(i, j) / most; share > 0) {
        const double height = 0.95 * share * corner_cell;
        body += is_diagonal ? corner_bar(i, corner_cell - height, height, 1)
                            : corner_bar(i, static_cast<double>(corner_cell - (j + 1) * corner_bin),
                                         corner_bin, std::sqrt(share));
      }
    }
  }
  return text("<g fill='#2171b5' shape-rendering='crispEdges'>", body, "</g><rect width='",
              corner_cell, "' height='", corner_cell, "' fill='none' stroke='#888'/>");
}

/// The ticks and the name, drawn at the left of a cell. Turned a quarter, they serve its bottom.
std::string corner_axis(const Axis& axis, const Coding& coding, bool is_bottom) {
  constexpr double longest_label = 64;
  constexpr double longest_name = 0.9 * corner_cell;  // in its larger font
  const auto label = [](const std::string& whole, double room) {
    return escaped(shortened(whole, room));
  };
  Ticks ticks(axis);
  if (coding.kind() == Coding::Kind::category) {
    ticks.marks.clear();
    for (const std::string& name : coding.categories()) {
      ticks.marks.emplace_back(static_cast<double>(ticks.marks.size()), name);
    }
  }
  std::string body;
  for (const auto& [value, mark] : ticks.marks) {
    if (value >= axis.lower && value <= axis.upper) {
      const long at =
          std::lround(corner_cell * (is_bottom ? axis.share(value) : 1 - axis.share(value)));
      body += text("<path d='M-4 ", at, "h4' stroke='#888'/><text x='-6' y='", at + 4,
                   "' text-anchor='end'>", label(mark, longest_label), "</text>");
    }
  }
  // The name runs along the cell's side, with any rule for the ticks beside it.
  const int outward = is_bottom ? 1 : -1;
  return text(body, "<g text-anchor='middle' transform='translate(",
              12 - corner_margin + 2 * outward, " ", corner_cell / 2, ") rotate(", 90 * outward,
              ")'><text font-size='13' y='", 2 - 2 * outward, "'>", label(axis.label, longest_name),
              "</text><text font-size='9' y='", 1 - 16 * outward, "'>", escaped(ticks.rule),
              "</text></g>");
}

}  // namespace

std::string corner_plot(const Matrix& draws, const std::vector<std::string>& names,
                        const std::vector<Coding>& codings) {
  const Index count = std::min(draws.cols(), most_corner_inputs);
  const Index size = corner_margin + count * corner_step + 4;
  std::string svg = text(
      "<svg xmlns='http://www.w3.org/2000/svg' role='img' width='", size, "' height='", size,
      "' viewBox='0 0 ", size, " ", size,
      "' font-family='sans-serif' font-size='11'><title>Corner plot of the posterior</title>\n");
  std::vector<Axis> axes;
  for (Index row = 0; row < count; ++row) {
    axes.push_back(bulk_axis(names[row], draws.col(row), codings[row]));
    for (Index column = 0; column <= row; ++column) {
      svg += text(
          "<g transform='translate(", corner_margin + column * corner_step, " ",
          6 + row * corner_step, ")'>",
          corner_cell_body(pair_counts(draws.col(column), axes[column], draws.col(row), axes[row]),
                           row == column));
      if (column == 0 && row > 0) {
        svg += corner_axis(axes[row], codings[row], false);
      }
      if (row == count - 1) {
        svg += text("<g transform='translate(0 ", corner_cell, ") rotate(-90)'>",
                    corner_axis(axes[column], codings[column], true), "</g>");
      }
      svg += "</g>\n";
    }
  }
  return svg + "</svg>\n";
}

}  // namespace programs
