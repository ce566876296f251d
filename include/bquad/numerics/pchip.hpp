#pragma once

#include <algorithm>
#include <bquad/core/types.hpp>
#include <cmath>

namespace bquad {

/// An interpolator for `Fft`: the monotone piecewise cubic of Fritsch and Butland. Its error falls
/// only as the cube of the grid step, so choose it over `Lagrange` just to reproduce published
/// results (docs/papers.md).
struct Pchip {
  /// The most nodes on an axis that one value depends on.
  static constexpr Index width = 4;
  /// What `Embedding::method()` reports.
  static constexpr const char* method = "fft-pchip";

  /// Interpolation at one position on one axis, which needs at least two nodes.
  class Stencil {
   public:
    /// `position` is in grid steps from the first of the axis's `nodes`.
    Stencil(double position, Index nodes)
        : cell_(std::clamp(static_cast<Index>(position), Index{0}, nodes - 2)),
          offset_(position - static_cast<double>(cell_)),
          has_before_(cell_ > 0),
          has_after_(cell_ + 2 < nodes) {}

    /// It reads `size()` consecutive nodes, starting at `first()`.
    [[nodiscard]] Index first() const { return has_before_ ? cell_ - 1 : cell_; }
    [[nodiscard]] Index size() const { return (has_after_ ? cell_ + 3 : cell_ + 2) - first(); }

    /// The interpolated value. `values` points at node `first()`, and nodes are `stride` apart.
    double operator()(const double* values, Index stride) const {
      const double* left = has_before_ ? values + stride : values;
      const double secant = left[stride] - left[0];
      const double before = has_before_ ? left[0] - left[-stride] : secant;
      const double after = has_after_ ? left[2 * stride] - left[stride] : secant;
      const double start = has_before_ ? inner_slope(before, secant) : end_slope(secant, after);
      const double end = has_after_ ? inner_slope(secant, after) : end_slope(secant, before);
      const double t = offset_;
      return left[0] +
             t * (start + t * (3 * secant - 2 * start - end + t * (start + end - 2 * secant)));
    }

   private:
    static bool same_sign(double a, double b) { return (a > 0 && b > 0) || (a < 0 && b < 0); }

    static double inner_slope(double before, double after) {
      return same_sign(before, after) ? 2 * before * (after / (before + after)) : 0;
    }

    static double end_slope(double nearest, double next) {
      const double slope = (3 * nearest - next) / 2;
      if (!same_sign(slope, nearest)) {
        return 0;
      }
      return std::abs(slope) > 3 * std::abs(nearest) ? 3 * nearest : slope;
    }

    Index cell_;
    double offset_;
    bool has_before_;
    bool has_after_;
  };
};

}  // namespace bquad
