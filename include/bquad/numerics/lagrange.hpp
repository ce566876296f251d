#pragma once

#include <algorithm>
#include <array>
#include <bquad/core/types.hpp>

namespace bquad {

/// The default interpolator of `Fft`: the polynomial through the 12 nearest nodes on each axis.
struct Lagrange {
  /// The nodes on an axis that one value depends on.
  static constexpr Index width = 12;
  /// What `Embedding::method()` reports.
  static constexpr const char* method = "fft";

  /// Interpolation at one position on one axis, which needs at least `width` nodes.
  class Stencil {
   public:
    /// `position` is in grid steps from the first of the axis's `nodes`.
    Stencil(double position, Index nodes)
        : first_(
              std::clamp(static_cast<Index>(position) - (width / 2 - 1), Index{0}, nodes - width)) {
      // Products of the offsets before and after each node; no division, so a node itself is safe.
      const double offset = position - static_cast<double>(first_);
      double before = 1;
      double after = 1;
      for (int i = 0; i < width; ++i) {
        weights_[i] *= before;
        weights_[width - 1 - i] *= after;
        before *= offset - i;
        after *= offset - (width - 1 - i);
      }
    }

    /// It reads `size()` consecutive nodes, starting at `first()`.
    [[nodiscard]] Index first() const { return first_; }
    [[nodiscard]] static Index size() { return width; }

    /// The interpolated value. `values` points at node `first()`, and nodes are `stride` apart.
    double operator()(const double* values, Index stride) const {
      double total = 0;
      for (Index i = 0; i < width; ++i) {
        total += weights_[i] * values[i * stride];
      }
      return total;
    }

    /// The transpose of interpolation: shares `mass` among the nodes.
    void spread(double mass, double* values, Index stride) const {
      for (Index i = 0; i < width; ++i) {
        values[i * stride] += weights_[i] * mass;
      }
    }

   private:
    static constexpr std::array<double, width> normalisers = [] {
      std::array<double, width> values{};
      for (int i = 0; i < width; ++i) {
        double product = 1;
        for (int j = 0; j < width; ++j) {
          product *= i == j ? 1 : i - j;
        }
        values[i] = 1 / product;
      }
      return values;
    }();

    Index first_;
    std::array<double, width> weights_ = normalisers;
  };
};

}  // namespace bquad
