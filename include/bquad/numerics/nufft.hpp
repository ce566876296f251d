#pragma once

// Non-uniform FFTs of real data in 1 to 3 dimensions, with the "exponential of semicircle" window
// of Barnett, Magland and af Klinteberg. Points are given in turns, so the period is 1.

#include <bquad/core/threads.hpp>
#include <bquad/numerics/gauss_legendre.hpp>
#include <bquad/numerics/grid.hpp>
#include <bquad/numerics/simd.hpp>
#include <bquad/numerics/special.hpp>
#include <bquad/numerics/waves.hpp>

namespace bquad::detail {

class NufftPlan {
 public:
  static constexpr Index max_dimension = 3;

  /// Serves modes up to `reach` in size on each axis.
  NufftPlan(const Shape& reach, double tolerance)
      : dimension_(std::ssize(reach)), width_(window_width(tolerance)), shape_(grid_shape(reach)) {
    for (Index axis = 0; axis < dimension_; ++axis) {
      padded_[max_dimension - dimension_ + axis] = shape_[axis] + max_width;
      Vector corrections(reach[axis] + 1);
      for (Index mode = 0; mode <= reach[axis]; ++mode) {
        corrections[mode] =
            1 / window_transform(static_cast<double>(mode) / static_cast<double>(shape_[axis]));
      }
      corrections_.push_back(std::move(corrections));
    }
  }

  /// The doubles in one grid, for modes up to `reach`.
  static double grid_doubles(const Vector& reach) {
    return (4.5 * reach.array() + 3 * max_width).prod();
  }

  [[nodiscard]] Index grid_size() const { return padded_[0] * padded_[1] * padded_[2]; }

  /// The largest error of one wave of unit size, by a scan over frequencies and positions.
  [[nodiscard]] double error() const {
    double worst = 0;
    for (int step = 0; step <= 32; ++step) {
      const double frequency = step / 128.0;  // up to a quarter turn a node
      const double transform = window_transform(frequency);
      for (int shift = 0; shift < 16; ++shift) {
        const double start = shift / 16.0 - static_cast<double>(width_) / 2;
        const Weights weights = window(start);
        std::complex<double> total = 0;
        for (Index i = 0; i < width_; ++i) {
          total += std::polar(weights[i], two_pi * frequency * (start + static_cast<double>(i)));
        }
        worst = std::max(worst, std::abs(total / transform - 1.0));
      }
    }
    return 1.5 * worst * static_cast<double>(dimension_);
  }

  /// The first half of type 1: a grid for each column of `strengths`. Grids add over blocks of
  /// points.
  [[nodiscard]] Matrix spread(const Points& turns, const ConstBlock& strengths) const {
    // Each lane has its own grids, so a lane must have enough points to pay for them.
    const Index lanes =
        std::clamp(turns.rows() / std::max(Index{8192}, grid_size() / 4), Index{1}, Index{8});
    const Index share = ceil_div(turns.rows(), lanes);
    std::vector<Matrix> grids(lanes);
    parallel_for(lanes, parallel_work, [&](Index lane) {
      grids[lane] = Matrix::Zero(grid_size(), strengths.cols());
      for (Index row = lane * share; row < std::min((lane + 1) * share, turns.rows()); ++row) {
        const Footprint footprint = locate(turns, row);
        for (Index channel = 0; channel < strengths.cols(); ++channel) {
          double* const grid = grids[lane].col(channel).data();
          const double strength = strengths(row, channel);
          for_each_pack(footprint, [&](Index at, double outer, simd::Pack inner) {
            simd::store(simd::mul_add(simd::Pack(outer * strength), inner, simd::load(grid + at)),
                        grid + at);
          });
        }
      }
    });
    for (Index lane = 1; lane < lanes; ++lane) {
      grids[0] += grids[lane];
    }
    return std::move(grids[0]);
  }

  /// The second half of type 1: sum_i strength_i exp(2 pi i mode.turns_i) for each mode.
  [[nodiscard]] Eigen::VectorXcd sums(const Vector& grid, const Modes& modes) const {
    RealFft fft(shape_);
    for_each_node(fft, [&](Index padded, double& value) { value += grid[padded]; });
    fft.forward();
    Eigen::VectorXcd result(modes.cols());
    for (Index k = 0; k < modes.cols(); ++k) {
      result[k] = wave_sum(fft, &modes(0, k)) * correction(&modes(0, k));
    }
    return result;
  }

  /// The first half of type 2: a grid for the series Re sum_k coefficient_k exp(2 pi i
  /// mode_k.turns).
  [[nodiscard]] Vector series_grid(const Modes& modes, const Eigen::VectorXcd& coefficients) const {
    RealFft fft(shape_);
    for (Index k = 0; k < modes.cols(); ++k) {
      add_wave(fft, &modes(0, k), coefficients[k] * correction(&modes(0, k)));
    }
    fft.backward();
    Vector grid(grid_size());
    for_each_node(fft, [&](Index padded, const double& value) { grid[padded] = value; });
    return grid;
  }

  /// The second half of type 2: the series of each column of `grids`, at each point.
  [[nodiscard]] Matrix interpolate(const ConstBlock& grids, const Points& turns) const {
    Matrix values(turns.rows(), grids.cols());
    parallel_ranges(turns.rows(), 4096, 100, [&](Index first, Index size) {
      for (Index row = first; row < first + size; ++row) {
        const Footprint footprint = locate(turns, row);
        for (Index channel = 0; channel < grids.cols(); ++channel) {
          const double* const grid = grids.col(channel).data();
          simd::Pack total(0.0);
          for_each_pack(footprint, [&](Index at, double outer, simd::Pack inner) {
            total += (inner * outer) * simd::load(grid + at);
          });
          values(row, channel) = simd::sum(total);
        }
      }
    });
    return values;
  }

 private:
  static constexpr Index max_width = 16;
  using Weights = std::array<double, max_width>;

  /// Axes are aligned to the last, and missing ones have a single node of weight 1.
  struct Footprint {
    std::array<Weights, max_dimension> weights;
    Index first;
  };

  static Index window_width(double tolerance) {
    return std::clamp(static_cast<Index>(std::ceil(1.06 * -std::log10(tolerance))) + 2, Index{4},
                      max_width);
  }

  static Shape grid_shape(Shape reach) {
    for (Index& extent : reach) {
      extent = smooth_size(std::max(4 * extent + 2, 2 * max_width));
    }
    return reach;
  }

  template <class T>
  [[nodiscard, gnu::always_inline]] T window_at(T distance) const {
    const auto width = static_cast<double>(width_);
    const T inside = T(1.0) - square(distance * T(2 / width));
    return simd::select(
        inside < T(0.0), T(0.0),
        simd::exp_negative((simd::sqrt(simd::max(inside, T(0.0))) - T(1.0)) * T(2.3 * width)));
  }

  /// At distances start, start + 1, ...
  [[nodiscard, gnu::always_inline]] Weights window(double start) const {
    static constexpr Weights steps{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    Weights weights{};
    for (Index i = 0; i < width_; i += simd::width) {
      simd::store(window_at(simd::load(&steps[i]) + start), &weights[i]);
    }
    return weights;
  }

  [[nodiscard]] double window_transform(double turns_per_node) const {
    const LineRule& rule = gauss_legendre(max_gauss_order);
    double total = 0;
    for (Index half_cell = 0; half_cell < width_; ++half_cell) {
      for (int i = 0; i < max_gauss_order; ++i) {
        const double distance = (static_cast<double>(half_cell) + rule.nodes[i]) / 2;
        total += rule.weights[i] * window_at(distance) * simd::cos_turns(turns_per_node * distance);
      }
    }
    return total;
  }

  [[nodiscard]] double correction(const Index* mode) const {
    double factor = 1;
    for (Index axis = 0; axis < dimension_; ++axis) {
      factor *= corrections_[axis][std::abs(mode[axis])];
    }
    return factor;
  }

  [[nodiscard, gnu::always_inline]] Footprint locate(const Points& turns, Index row) const {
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
  [[gnu::always_inline]] void for_each_pack(const Footprint& footprint, Body body) const {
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
