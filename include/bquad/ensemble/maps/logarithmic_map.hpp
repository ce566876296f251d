#pragma once

// Rows that are spaced by logarithms say that the function is simple in the logarithm of the input.

#include <algorithm>
#include <bquad/ensemble/maps/input_map.hpp>
#include <cmath>
#include <vector>

namespace bquad::detail {

/// t = ln(1 + u/c) / ln(1 + 1/c), where u is an input's place between its bounds.
struct LogarithmicAxis {
  Index axis = 0;
  double origin = 0;  // the bound where u is 0
  double width = 1;   // negative if that is the upper one
  double shift = 1;   // c

  [[nodiscard]] double span() const { return std::log1p(1 / shift); }

  /// Continued as a line beyond the origin.
  [[nodiscard]] double mapped(double x) const {
    const double relative = (x - origin) / width / shift;
    return (relative > 0 ? std::log1p(relative) : relative) / span();
  }

  /// du/dt
  [[nodiscard]] double slope(double t) const {
    return shift * span() * std::exp(std::max(t, 0.0) * span());
  }
};

Matrix in_logarithms(const std::vector<LogarithmicAxis>& axes, Matrix points);

/// The gradients at those points, in the logarithms.
Matrix gradients_in_logarithms(const std::vector<LogarithmicAxis>& axes, const Points& points,
                               Matrix gradients);

/// Maps each such input with a flat measure to t, and takes t as uniform. Null if there is none.
SharedMap logarithmic_map(const AnyMeasure& measure, const Matrix& x);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/maps/logarithmic_map.ipp>
#endif
