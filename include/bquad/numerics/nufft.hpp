#pragma once

// Non-uniform FFTs of real data in 1 to 3 dimensions, with the "exponential of semicircle" window
// of Barnett, Magland and af Klinteberg. Points are given in turns, so the period is 1.

#include <array>
#include <bquad/numerics/functions/simd.hpp>
#include <bquad/numerics/functions/waves.hpp>
#include <bquad/numerics/grid.hpp>
#include <cmath>
#include <type_traits>
#include <vector>

namespace bquad::detail {

class NufftPlan {
 public:
  static constexpr Index max_dimension = 3;

  /// Serves modes up to `reach` in size on each axis.
  NufftPlan(const Shape& reach, double tolerance);

  /// The doubles in one grid, for modes up to `reach`.
  static double grid_doubles(const Vector& reach);

  [[nodiscard]] Index grid_size() const { return padded_[0] * padded_[1] * padded_[2]; }

  /// The largest error of one wave of unit size, by a scan over frequencies and positions.
  [[nodiscard]] double error() const;

  /// The first half of type 1: a grid for each column of `strengths`. Grids add over blocks of
  /// points.
  [[nodiscard]] Matrix spread(const Points& turns, const ConstBlock& strengths) const;

  /// The second half of type 1: sum_i strength_i exp(2 pi i mode.turns_i) for each mode.
  [[nodiscard]] Eigen::VectorXcd sums(const Vector& grid, const Modes& modes) const;

  /// The first half of type 2: a grid for the series Re sum_k coefficient_k exp(2 pi i
  /// mode_k.turns).
  [[nodiscard]] Vector series_grid(const Modes& modes, const Eigen::VectorXcd& coefficients) const;

  /// The second half of type 2: the series of each column of `grids`, at each point.
  [[nodiscard]] Matrix interpolate(const ConstBlock& grids, const Points& turns) const;

 private:
  static constexpr Index max_width = 16;
  using Weights = std::array<double, max_width>;

  /// Axes are aligned to the last, and missing ones have a single node of weight 1.
  struct Footprint {
    std::array<Weights, max_dimension> weights;
    Index first;
  };

  static Index window_width(double tolerance);

  static Shape grid_shape(Shape reach);

  [[nodiscard]] double window_at(double distance) const;

  /// Fits a polynomial to the window between each node and the next.
  void fit_window();

  /// At distances fraction - width / 2, and each node after. `nodes` is the width, in whole packs.
  template <Index nodes>
  [[nodiscard]] BQUAD_ALWAYS_INLINE Weights window(double fraction) const {
    const simd::Pack centred(2 * fraction - 1);
    std::array<simd::Pack, nodes / simd::width> values;
    values.fill(simd::Pack(0.0));
    for (const Weights& coefficients : polynomials_) {
      BQUAD_UNROLL(16)
      for (Index i = 0; i < nodes; i += simd::width) {
        values[i / simd::width] =
            simd::mul_add(values[i / simd::width], centred, simd::load(&coefficients[i]));
      }
    }
    Weights weights;  // left unset past `nodes`, for speed
    BQUAD_UNROLL(16)
    for (Index i = 0; i < nodes; i += simd::width) {
      simd::store(values[i / simd::width], &weights[i]);
    }
    return weights;
  }

  /// Calls body(constant), for the least count of nodes that is compiled and holds the window.
  template <class Body>
  void with_nodes(Body body) const {
    constexpr Index middling = simd::width <= 4 ? 12 : max_width;
    if (width_ <= 8) {
      body(std::integral_constant<Index, 8>());
    } else if (width_ <= middling) {
      body(std::integral_constant<Index, middling>());
    } else {
      body(std::integral_constant<Index, max_width>());
    }
  }

  /// These rows, ordered so that neighbours follow each other and find the grid in the cache.
  [[nodiscard]] std::vector<Index> tiled_order(const Points& turns, Index first, Index count) const;

  [[nodiscard]] double window_transform(double turns_per_node) const;

  [[nodiscard]] double correction(const Index* mode) const;

  template <Index nodes>
  [[nodiscard]] BQUAD_ALWAYS_INLINE Footprint locate(const Points& turns, Index row) const {
    Footprint footprint;  // left unset for speed; all that is read is set below
    footprint.weights[0][0] = footprint.weights[1][0] = 1;
    footprint.first = 0;
    for (Index axis = 0; axis < dimension_; ++axis) {
      const Index slot = max_dimension - dimension_ + axis;
      const double position =
          (turns(row, axis) - std::floor(turns(row, axis))) * static_cast<double>(shape_[axis]);
      const double first = std::ceil(position - static_cast<double>(width_) / 2);
      footprint.weights[slot] = window<nodes>(first - position + static_cast<double>(width_) / 2);
      footprint.first = footprint.first * padded_[slot] + static_cast<Index>(first) +
                        (first < 0 ? shape_[axis] : 0);
    }
    return footprint;
  }

  /// Calls body(index in the grid, weight across the last axis) for each line along it.
  template <class Body>
  BQUAD_ALWAYS_INLINE void for_each_line(const Footprint& footprint, Body body) const {
    const Index planes = dimension_ > 2 ? width_ : 1;
    const Index lines = dimension_ > 1 ? width_ : 1;
    const Index stride = padded_[2];
    for (Index plane = 0; plane < planes; ++plane) {
      const Index start = footprint.first + plane * padded_[1] * stride;
      const double across = footprint.weights[0][plane];
      for (Index line = 0; line < lines; ++line) {
        body(start + line * stride, simd::Pack(across * footprint.weights[1][line]));
      }
    }
  }

  template <Index nodes>
  BQUAD_ALWAYS_INLINE void add_to(double* grid, const Footprint& footprint, double strength) const {
    std::array<simd::Pack, nodes / simd::width> along;
    BQUAD_UNROLL(16)
    for (Index i = 0; i < nodes; i += simd::width) {
      along[i / simd::width] = simd::load(&footprint.weights[2][i]) * strength;
    }
    for_each_line(footprint, [&](Index at, simd::Pack across) {
      BQUAD_UNROLL(16)
      for (Index i = 0; i < nodes; i += simd::width) {
        simd::store(simd::mul_add(across, along[i / simd::width], simd::load(grid + at + i)),
                    grid + at + i);
      }
    });
  }

  template <Index nodes>
  BQUAD_ALWAYS_INLINE double read_from(const double* grid, const Footprint& footprint) const {
    std::array<simd::Pack, nodes / simd::width> sums;
    sums.fill(simd::Pack(0.0));
    for_each_line(footprint, [&](Index at, simd::Pack across) {
      BQUAD_UNROLL(16)
      for (Index i = 0; i < nodes; i += simd::width) {
        sums[i / simd::width] =
            simd::mul_add(across, simd::load(grid + at + i), sums[i / simd::width]);
      }
    });
    simd::Pack total(0.0);
    BQUAD_UNROLL(16)
    for (Index i = 0; i < nodes; i += simd::width) {
      total = simd::mul_add(sums[i / simd::width], simd::load(&footprint.weights[2][i]), total);
    }
    return simd::sum(total);
  }

  /// Pairs each node of the padded grid, which spares the inner loops any wrapping, with the FFT's.
  template <class Body>
  void for_each_node(RealFft& fft, Body body) const {
    const Shape padded(padded_.end() - dimension_, padded_.end());
    Shape index(dimension_, 0);
    for (Index first = 0; first < grid_size();
         first += padded.back(), advance(index, padded, dimension_ - 1)) {
      double* const line = fft.line(line_number(index, shape_));
      for (Index i = 0; i < padded.back(); ++i) {
        body(first + i, line[i < shape_.back() ? i : i - shape_.back()]);
      }
    }
  }

  Index dimension_;
  Index width_;
  Shape shape_;
  std::array<Index, max_dimension> padded_{1, 1, 1};
  std::vector<Vector> corrections_;
  /// The coefficients at each node, from the highest power down.
  std::vector<Weights> polynomials_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/numerics/nufft.ipp>
#endif
