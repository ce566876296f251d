#pragma once

#include <algorithm>
#include <array>
#include <bquad/core/columns.hpp>
#include <bquad/kernels/sums/fourier_series.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/numerics/nufft.hpp>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

namespace bquad::detail {

BQUAD_INLINE Shape FourierSeries::reach(Index multiple) const {
  Shape extents;
  for (Index axis = 0; axis < modes.rows(); ++axis) {
    Index largest = 0;
    for (Index k = 0; k < modes.cols(); ++k) {
      largest = std::max(largest, std::abs(modes(axis, k)));
    }
    extents.push_back(multiple * largest);
  }
  return extents;
}

BQUAD_INLINE Matrix FourierSeries::frequencies() const {
  return tabulate(modes.cols(), modes.rows(), [&](Index k, Index axis) {
    return static_cast<double>(modes(axis, k)) * (two_pi / periods[axis]);
  });
}

BQUAD_INLINE Matrix FourierSeries::turns(const Points& x, const Vector& origin) const {
  const Vector rates = tabulate(periods.size(), [&](Index axis) { return 1 / periods[axis]; });
  return tabulate(x.rows(), x.cols(), [&](Index row, Index axis) {
    return (x(row, axis) - origin[axis]) * rates[axis];
  });
}

BQUAD_INLINE SeriesPlanner::SeriesPlanner(const AnyKernel& kernel)
    : kernel_(kernel), dimension_(kernel.dimension()) {
  require<Unsupported>(
      serves(kernel),
      "equispaced frequencies need an RBF or Matern kernel in at most 3 dimensions, but this is ",
      kernel.name(), " in ", dimension_, "; use another method");
  const std::vector<Parameter> parameters = kernel.parameters();  // the variance comes first
  lengthscales_ = tabulate(dimension_, [&](Index axis) { return parameters[1 + axis].value; });
  spectrum_ = kernel.spectrum().value_or(Spectrum());
}

BQUAD_INLINE bool SeriesPlanner::serves(const AnyKernel& kernel) {
  return kernel.dimension() <= NufftPlan::max_dimension &&
         (kernel.as<Rbf>() != nullptr || kernel.as<Matern12>() != nullptr ||
          kernel.as<Matern32>() != nullptr || kernel.as<Matern52>() != nullptr);
}

BQUAD_INLINE Vector SeriesPlanner::margins(double aliasing) const {
  double gap = 1;
  while (aliasing_bound(gap) > aliasing) {
    gap *= 1.02;
  }
  return gap * lengthscales_;
}

BQUAD_INLINE double SeriesPlanner::radius_for(double tail) const {
  constexpr double ratio = 1.01;
  double beyond = 0;
  double radius = kernel_.as<Rbf>() != nullptr ? 12 : 1e15;
  while (radius > 1 && (beyond += shell_density(radius) * radius * std::log(ratio)) < tail) {
    radius /= ratio;
  }
  return radius * ratio;
}

BQUAD_INLINE Vector SeriesPlanner::extents(const Vector& periods, double radius) const {
  return tabulate(dimension_, [&](Index axis) {
    return radius / two_pi * (periods[axis] / lengthscales_[axis]);
  });
}

BQUAD_INLINE double SeriesPlanner::mode_count(const Vector& periods, double radius) const {
  const Vector limits = extents(periods, radius);
  return ball_volume() *
         product_of(dimension_, [&](Index axis) { return std::max(limits[axis], 0.5); }) / 2;
}

BQUAD_INLINE FourierSeries SeriesPlanner::series(const Vector& widths, const Vector& periods,
                                                 double radius) const {
  const Vector limits = extents(periods, radius);
  Shape box;
  for (const double limit : limits) {
    box.push_back(2 * static_cast<Index>(limit) + 1);
  }
  // The box's nodes up to its centre hold one of each pair of opposite modes.
  std::vector<std::pair<double, std::array<Index, NufftPlan::max_dimension>>> kept;
  Shape index(dimension_, 0);
  for (Index node = 0; node <= element_count(box) / 2; ++node, advance(index, box, dimension_)) {
    std::array<Index, NufftPlan::max_dimension> mode{};
    double norm2 = 0;
    for (Index axis = 0; axis < dimension_; ++axis) {
      mode[axis] = box[axis] / 2 - index[axis];
      norm2 += square(static_cast<double>(mode[axis]) / limits[axis]);
    }
    if (norm2 <= 1) {
      kept.emplace_back(norm2, mode);
    }
  }
  std::sort(kept.begin(), kept.end());
  FourierSeries result{periods, Modes(dimension_, std::ssize(kept)), Vector(std::ssize(kept))};
  const double cell = product_of(dimension_, [&](Index axis) { return two_pi / periods[axis]; });
  const double variance = kernel_.variance();
  long double held = 0;
  for (Index k = 0; k < result.modes.cols(); ++k) {
    std::copy_n(kept[k].second.begin(), dimension_, &result.modes(0, k));
    const double share = (k == 0 ? 1 : 2) * cell * density(radius * std::sqrt(kept[k].first));
    result.amplitudes[k] = std::sqrt(variance * share);
    held += share;
  }
  const auto gap = [&](Index axis) { return (periods[axis] - widths[axis]) / lengthscales_[axis]; };
  result.aliasing = aliasing_bound(tabulate(dimension_, gap).minCoeff());
  // All the shares together are 1 plus the aliasing at lag 0.
  result.tail = std::max(static_cast<double>(1 - held), 0.0) + result.aliasing + 8 * epsilon;
  return result;
}

BQUAD_INLINE double SeriesPlanner::ball_volume() const {
  return std::array{2.0, std::numbers::pi, 4 * std::numbers::pi / 3}[dimension_ - 1];
}

BQUAD_INLINE double SeriesPlanner::density(double radius) const {
  Vector frequency = Vector::Zero(dimension_);
  frequency[0] = radius / lengthscales_[0];
  return spectrum_.density(frequency);
}

BQUAD_INLINE double SeriesPlanner::shell_density(double radius) const {
  return density(radius) / lengthscales_.prod() * static_cast<double>(dimension_) * ball_volume() *
         std::pow(radius, dimension_ - 1);
}

BQUAD_INLINE double SeriesPlanner::aliasing_bound(double gap) const {
  constexpr Index shells = 40;
  Matrix lags = Matrix::Zero(shells, dimension_);
  for (Index s = 1; s <= shells; ++s) {
    lags(s - 1, 0) = static_cast<double>(s) * (gap * lengthscales_[0]);
  }
  Matrix values(shells, 1);
  kernel_.tile(lags, Matrix(Matrix::Zero(1, dimension_)), values);
  double total = 0;
  for (Index s = 1; s <= shells; ++s) {
    total += (std::pow(2 * s + 1, dimension_) - std::pow(2 * s - 1, dimension_)) * values(s - 1, 0);
  }
  return total / kernel_.variance();
}

}  // namespace bquad::detail
