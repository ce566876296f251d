#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/ranges.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/numerics/nufft.hpp>
#include <bquad/numerics/rules/gauss_legendre.hpp>
#include <complex>
#include <numeric>

namespace bquad::detail {

/// Points are ordered so many at a time, which themselves stay in the second cache.
inline constexpr Index nufft_block = 16384;

BQUAD_INLINE NufftPlan::NufftPlan(const Shape& reach, double tolerance)
    : dimension_(std::ssize(reach)), width_(window_width(tolerance)), shape_(grid_shape(reach)) {
  fit_window();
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
  return product_of(reach.size(), [&](Index axis) { return 4.5 * reach[axis] + 3 * max_width; });
}

BQUAD_INLINE double NufftPlan::error() const {
  double worst = 0;
  for (int step = 0; step <= 32; ++step) {
    const double frequency = step / 128.0;  // up to a quarter turn a node
    const double transform = window_transform(frequency);
    for (int shift = 0; shift < 16; ++shift) {
      const double start = shift / 16.0 - static_cast<double>(width_) / 2;
      const Weights weights = window<max_width>(shift / 16.0);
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
    for_each_range(lane * share, std::min((lane + 1) * share, turns.rows()), nufft_block,
                   [&](Index first, Index count) {
                     with_nodes([&](auto nodes) {
                       for (const Index row : tiled_order(turns, first, count)) {
                         const Footprint footprint = locate<nodes>(turns, row);
                         for (Index channel = 0; channel < strengths.cols(); ++channel) {
                           add_to<nodes>(column_of(grids[lane], channel), footprint,
                                         strengths(row, channel));
                         }
                       }
                     });
                   });
  });
  for (Index lane = 1; lane < lanes; ++lane) {
    add_multiple(grids[0].data(), 1, grids[lane].data(), grids[0].size());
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
  parallel_ranges(turns.rows(), nufft_block, 100, [&](Index first, Index count) {
    with_nodes([&](auto nodes) {
      for (const Index row : tiled_order(turns, first, count)) {
        const Footprint footprint = locate<nodes>(turns, row);
        for (Index channel = 0; channel < grids.cols(); ++channel) {
          values(row, channel) = read_from<nodes>(column_of(grids, channel), footprint);
        }
      }
    });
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

BQUAD_INLINE double NufftPlan::window_at(double distance) const {
  const auto width = static_cast<double>(width_);
  return std::exp((std::sqrt(std::max(1 - square(2 * distance / width), 0.0)) - 1) * 2.3 * width);
}

// By Newton's divided differences at Chebyshev's points, which are then multiplied out.
BQUAD_INLINE void NufftPlan::fit_window() {
  const Index terms = width_ + 1;
  std::vector<double> points(terms);
  for (Index k = 0; k < terms; ++k) {
    points[k] = simd::cos_turns((static_cast<double>(k) + 0.5) / static_cast<double>(2 * terms));
  }
  polynomials_.assign(terms, Weights{});
  std::vector<long double> series(terms);
  for (Index node = 0; node < width_; ++node) {
    for (Index k = 0; k < terms; ++k) {
      series[k] =
          window_at(static_cast<double>(node) + (points[k] + 1 - static_cast<double>(width_)) / 2);
    }
    for (Index order = 1; order < terms; ++order) {
      for (Index k = terms - 1; k >= order; --k) {
        series[k] =
            (series[k] - series[k - 1]) / (static_cast<long double>(points[k]) - points[k - order]);
      }
    }
    for (Index order = terms - 2; order >= 0; --order) {
      for (Index k = order; k < terms - 1; ++k) {
        series[k] -= points[order] * series[k + 1];
      }
    }
    for (Index k = 0; k < terms; ++k) {
      polynomials_[terms - 1 - k][node] = static_cast<double>(series[k]);
    }
  }
}

BQUAD_INLINE std::vector<Index> NufftPlan::tiled_order(const Points& turns, Index first,
                                                       Index count) const {
  // A counting sort by tile. With its margins, a tile of a plane fits the first cache.
  constexpr Index tile_side = 32;
  constexpr Index most_tiles_a_side = 32;
  Vector tiles = Vector::Zero(count);
  Index tile_count = 1;
  for (Index axis = 0; axis + (dimension_ == 1 ? 1 : 0) < dimension_; ++axis) {
    const Index across = std::min(ceil_div(shape_[axis], tile_side), most_tiles_a_side);
    const auto scale = static_cast<double>(across);
    for (Index i = 0; i < count; ++i) {
      const double turn = turns(first + i, axis);
      tiles[i] =
          tiles[i] * scale + std::min(std::floor((turn - std::floor(turn)) * scale), scale - 1);
    }
    tile_count *= across;
  }
  std::vector<Index> starts(tile_count + 1);
  for (const double tile : tiles) {
    ++starts[static_cast<Index>(tile) + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Index> order(count);
  for (Index i = 0; i < count; ++i) {
    order[starts[static_cast<Index>(tiles[i])]++] = first + i;
  }
  return order;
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
