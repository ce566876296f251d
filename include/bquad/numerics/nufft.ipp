#pragma once

#include <algorithm>
#include <bquad/numerics/gauss_legendre.hpp>
#include <bquad/numerics/nufft.hpp>
#include <bquad/numerics/special.hpp>
#include <complex>

namespace bquad::detail {

BQUAD_INLINE NufftPlan::NufftPlan(const Shape& reach, double tolerance)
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

BQUAD_INLINE double NufftPlan::grid_doubles(const Vector& reach) {
  return (4.5 * reach.array() + 3 * max_width).prod();
}

BQUAD_INLINE double NufftPlan::error() const {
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

BQUAD_INLINE Matrix NufftPlan::spread(const Points& turns, const ConstBlock& strengths) const {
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

BQUAD_INLINE Eigen::VectorXcd NufftPlan::sums(const Vector& grid, const Modes& modes) const {
  RealFft fft(shape_);
  for_each_node(fft, [&](Index padded, double& value) { value += grid[padded]; });
  fft.forward();
  Eigen::VectorXcd result(modes.cols());
  for (Index k = 0; k < modes.cols(); ++k) {
    result[k] = wave_sum(fft, &modes(0, k)) * correction(&modes(0, k));
  }
  return result;
}

BQUAD_INLINE Vector NufftPlan::series_grid(const Modes& modes,
                                           const Eigen::VectorXcd& coefficients) const {
  RealFft fft(shape_);
  for (Index k = 0; k < modes.cols(); ++k) {
    add_wave(fft, &modes(0, k), coefficients[k] * correction(&modes(0, k)));
  }
  fft.backward();
  Vector grid(grid_size());
  for_each_node(fft, [&](Index padded, const double& value) { grid[padded] = value; });
  return grid;
}

BQUAD_INLINE Matrix NufftPlan::interpolate(const ConstBlock& grids, const Points& turns) const {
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

BQUAD_INLINE Index NufftPlan::window_width(double tolerance) {
  return std::clamp(static_cast<Index>(std::ceil(1.06 * -std::log10(tolerance))) + 2, Index{4},
                    max_width);
}

BQUAD_INLINE Shape NufftPlan::grid_shape(Shape reach) {
  for (Index& extent : reach) {
    extent = smooth_size(std::max(4 * extent + 2, 2 * max_width));
  }
  return reach;
}

BQUAD_INLINE double NufftPlan::window_transform(double turns_per_node) const {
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

BQUAD_INLINE double NufftPlan::correction(const Index* mode) const {
  double factor = 1;
  for (Index axis = 0; axis < dimension_; ++axis) {
    factor *= corrections_[axis][std::abs(mode[axis])];
  }
  return factor;
}

}  // namespace bquad::detail
