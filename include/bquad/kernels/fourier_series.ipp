#pragma once

#include <algorithm>
#include <array>
#include <bquad/core/rows.hpp>
#include <bquad/kernels/fourier_series.hpp>
#include <bquad/numerics/nufft.hpp>
#include <bquad/numerics/special.hpp>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

namespace bquad::detail {

BQUAD_INLINE Shape FourierSeries::reach(Index multiple) const {
  Shape extents;
  for (Index axis = 0; axis < modes.rows(); ++axis) {
    extents.push_back(multiple * modes.row(axis).cwiseAbs().maxCoeff());
  }
  return extents;
}

BQUAD_INLINE Matrix FourierSeries::frequencies() const {
  return modes.transpose().cast<double>() * (two_pi * periods.cwiseInverse()).asDiagonal();
}

BQUAD_INLINE Matrix FourierSeries::turns(const Points& x, const Vector& origin) const {
  return centred(x, origin) * periods.cwiseInverse().asDiagonal();
}

BQUAD_INLINE SeriesPlanner::SeriesPlanner(const AnyKernel& kernel)
    : kernel_(kernel), dimension_(kernel.dimension()) {
  require<Unsupported>(
      serves(kernel),
      "equispaced frequencies need an RBF or Matern kernel in at most 3 dimensions, but this is ",
      kernel.name(), " in ", dimension_, "; use another method");
  lengthscales_ = values_of(kernel.parameters()).tail(dimension_);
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
  return radius / two_pi * periods.cwiseQuotient(lengthscales_);
}

BQUAD_INLINE double SeriesPlanner::mode_count(const Vector& periods, double radius) const {
  return ball_volume() * extents(periods, radius).cwiseMax(0.5).prod() / 2;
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
  const double cell = (two_pi * periods.cwiseInverse()).prod();
  const double variance = kernel_.variance();
  long double held = 0;
  for (Index k = 0; k < result.modes.cols(); ++k) {
    std::copy_n(kept[k].second.begin(), dimension_, &result.modes(0, k));
    const double share = (k == 0 ? 1 : 2) * cell * density(radius * std::sqrt(kept[k].first));
    result.amplitudes[k] = std::sqrt(variance * share);
    held += share;
  }
  result.aliasing = aliasing_bound((periods - widths).cwiseQuotient(lengthscales_).minCoeff());
  // All the shares together are 1 plus the aliasing at lag 0.
  result.tail = std::max(static_cast<double>(1 - held), 0.0) + result.aliasing + 8 * epsilon;
  return result;
}

BQUAD_INLINE double SeriesPlanner::ball_volume() const {
  return std::array{2.0, std::numbers::pi, 4 * std::numbers::pi / 3}[dimension_ - 1];
}

BQUAD_INLINE double SeriesPlanner::density(double radius) const {
  return spectrum_.density(Vector::Unit(dimension_, 0) * (radius / lengthscales_[0]));
}

BQUAD_INLINE double SeriesPlanner::shell_density(double radius) const {
  return density(radius) / lengthscales_.prod() * static_cast<double>(dimension_) * ball_volume() *
         std::pow(radius, dimension_ - 1);
}

BQUAD_INLINE double SeriesPlanner::aliasing_bound(double gap) const {
  constexpr Index shells = 40;
  Matrix lags = Matrix::Zero(shells, dimension_);
  lags.col(0) = Vector::LinSpaced(shells, 1, shells) * (gap * lengthscales_[0]);
  Matrix values(shells, 1);
  kernel_.tile(lags, Matrix::Zero(1, dimension_), values);
  double total = 0;
  for (Index s = 1; s <= shells; ++s) {
    total += (std::pow(2 * s + 1, dimension_) - std::pow(2 * s - 1, dimension_)) * values(s - 1, 0);
  }
  return total / kernel_.variance();
}

}  // namespace bquad::detail
