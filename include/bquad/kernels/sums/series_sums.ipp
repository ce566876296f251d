#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/core/threads.hpp>
#include <bquad/kernels/sums/series_sums.hpp>
#include <bquad/measures/points/even_points.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE std::shared_ptr<const SeriesSums> SeriesSums::if_quicker(
    const AnyKernel& kernel, const std::vector<WeightedPoints>& sets) {
  // Costs are counted in values of the kernel. A set's direct sums serve some hundreds of targets
  // and its own total.
  const auto size = static_cast<double>(sets.front().weights.size());
  const double direct = size * (512 + size / 8);
  const double spreading = size * (64 + std::pow(16, kernel.dimension()) / 2);
  constexpr double planning = 1e6;
  constexpr double per_node = 30;
  if (kernel.as<Rbf>() == nullptr || !SeriesPlanner::serves(kernel) ||
      spreading + planning > direct) {
    return nullptr;
  }
  constexpr double tolerance = 1e-15;
  const SeriesPlanner planner(kernel);
  const Vector margins = planner.margins(tolerance);
  Box reach{Vector::Constant(margins.size(), infinity),
            Vector::Constant(margins.size(), -infinity)};
  for (const WeightedPoints& set : sets) {
    const Box box = bounding_box(set.points);
    for (Index axis = 0; axis < margins.size(); ++axis) {
      reach.lower[axis] = std::min(reach.lower[axis], box.lower[axis] - margins[axis]);
      reach.upper[axis] = std::max(reach.upper[axis], box.upper[axis] + margins[axis]);
    }
  }
  const Vector periods = reach.upper - reach.lower;
  const double radius = planner.radius_for(tolerance);
  if (!(spreading + planning +
            per_node * NufftPlan::grid_doubles(planner.extents(periods, radius)) <
        direct)) {
    return nullptr;
  }
  return shared_new<const SeriesSums>(planner.series(periods - margins, periods, radius), reach,
                                      sets);
}

BQUAD_INLINE SeriesSums::SeriesSums(FourierSeries series, Box reach,
                                    const std::vector<WeightedPoints>& sets)
    : series_(std::move(series)),
      reach_(std::move(reach)),
      plan_(series_.reach(), epsilon),
      spectra_(sets.size()) {
  parallel_for(std::ssize(sets), parallel_work, [&](Index set) {
    const auto& [points, weights] = sets[set];
    spectra_[set] =
        plan_.sums(plan_.spread(series_.turns(points, reach_.lower), weights), series_.modes);
    for (Index k = 0; k < series_.amplitudes.size(); ++k) {
      spectra_[set][k] *= series_.amplitudes[k];
    }
  });
}

BQUAD_INLINE Vector SeriesSums::at(const Points& x, const Vector& shares) const {
  Eigen::VectorXcd blend(series_.amplitudes.size());
  std::fill_n(blend.data(), blend.size(), 0.0);
  for (Index set = 0; set < shares.size(); ++set) {
    for (Index k = 0; k < blend.size() && shares[set] != 0; ++k) {
      blend[k] += shares[set] * (std::conj(spectra_[set][k]) * series_.amplitudes[k]);
    }
  }
  Matrix turns = series_.turns(x, reach_.lower);
  transform_entries(turns, [](double turn) { return std::clamp(turn, 0.0, 1.0); });
  const Matrix sums = plan_.interpolate(plan_.series_grid(series_.modes, blend), turns);
  return tabulate(x.rows(), [&](Index row) {
    bool is_within_reach = true;
    for (Index axis = 0; axis < x.cols(); ++axis) {
      is_within_reach = is_within_reach && turns(row, axis) > 0 && turns(row, axis) < 1;
    }
    return is_within_reach ? std::max(sums(row, 0), 0.0) : 0;
  });
}

BQUAD_INLINE double SeriesSums::total(Index first, Index second) const {
  // The standard lays a complex number out as its two parts.
  const auto parts = [&](Index set) {
    return reinterpret_cast<const double*>(spectra_[set].data());
  };
  return dot(parts(first), parts(second), 2 * series_.amplitudes.size());
}

}  // namespace bquad::detail
