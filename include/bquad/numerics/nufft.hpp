#pragma once

// Non-uniform FFTs of real data in 1 to 3 dimensions, with the "exponential of semicircle" window
// of Barnett, Magland and af Klinteberg. Points are given in turns, so the period is 1.

#include <array>
#include <bquad/numerics/grid.hpp>
#include <bquad/numerics/simd.hpp>
#include <bquad/numerics/waves.hpp>
#include <cmath>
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

  template <class T>
  [[nodiscard]] BQUAD_ALWAYS_INLINE T window_at(T distance) const {
    const auto width = static_cast<double>(width_);
    const T inside = T(1.0) - square(distance * T(2 / width));
    return simd::select(
        inside < T(0.0), T(0.0),
        simd::exp_negative((simd::sqrt(simd::max(inside, T(0.0))) - T(1.0)) * T(2.3 * width)));
  }

  /// At distances start, start + 1, ...
  [[nodiscard]] BQUAD_ALWAYS_INLINE Weights window(double start) const {
    static constexpr Weights steps{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    Weights weights{};
    for (Index i = 0; i < width_; i += simd::width) {
      simd::store(window_at(simd::load(&steps[i]) + start), &weights[i]);
    }
    return weights;
  }

  [[nodiscard]] double window_transform(double turns_per_node) const;

  [[nodiscard]] double correction(const Index* mode) const;

  [[nodiscard]] BQUAD_ALWAYS_INLINE Footprint locate(const Points& turns, Index row) const {
    Footprint footprint;  // left unset for speed; all that is read is set below
    footprint.weights[0][0] = footprint.weights[1][0] = 1;
    footprint.first = 0;
    for (Index axis = 0; axis < dimension_; ++axis) {
      const Index slot = max_dimension - dimension_ + axis;
      const double position =
          (turns(row, axis) - std::floor(turns(row, axis))) * static_cast<double>(shape_[axis]);
      const double first = std::ceil(position - static_cast<double>(width_) / 2);
      footprint.weights[slot] = window(first - position);
      footprint.first = footprint.first * padded_[slot] + static_cast<Index>(first) +
                        (first < 0 ? shape_[axis] : 0);
    }
    return footprint;
  }

  /// Calls body(index in the grid, weight across the last axis, weights along it).
  template <class Body>
  BQUAD_ALWAYS_INLINE void for_each_pack(const Footprint& footprint, Body body) const {
    const Index planes = dimension_ > 2 ? width_ : 1;
    const Index lines = dimension_ > 1 ? width_ : 1;
    const Index line_stride = padded_[2];
    const Index plane_stride = padded_[1] * line_stride;
    for (Index i = 0; i < width_; i += simd::width) {
      const simd::Pack inner = simd::load(&footprint.weights[2][i]);
      for (Index plane = 0; plane < planes; ++plane) {
        const Index start = footprint.first + plane * plane_stride + i;
        const simd::Pack scaled = inner * footprint.weights[0][plane];
        for (Index line = 0; line < lines; ++line) {
          body(start + line * line_stride, footprint.weights[1][line], scaled);
        }
      }
    }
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
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/numerics/nufft.ipp>
#endif
