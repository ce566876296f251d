#pragma once

#include <bquad/core/threads.hpp>
#include <bquad/kernels/series_sums.hpp>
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
    reach = {reach.lower.cwiseMin(set.points.colwise().minCoeff().transpose() - margins),
             reach.upper.cwiseMax(set.points.colwise().maxCoeff().transpose() + margins)};
  }
  const Vector periods = reach.upper - reach.lower;
  const double radius = planner.radius_for(tolerance);
  if (!(spreading + planning +
            per_node * NufftPlan::grid_doubles(planner.extents(periods, radius)) <
        direct)) {
    return nullptr;
  }
  return std::make_shared<const SeriesSums>(planner.series(periods - margins, periods, radius),
                                            reach, sets);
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
        plan_.sums(plan_.spread(series_.turns(points, reach_.lower), weights), series_.modes)
            .cwiseProduct(series_.amplitudes);
  });
}

BQUAD_INLINE Vector SeriesSums::at(const Points& x, const Vector& shares) const {
  Eigen::VectorXcd blend = Eigen::VectorXcd::Zero(series_.amplitudes.size());
  for (Index set = 0; set < shares.size(); ++set) {
    if (shares[set] != 0) {
      blend += shares[set] * spectra_[set].conjugate().cwiseProduct(series_.amplitudes);
    }
  }
  const Matrix turns = series_.turns(x, reach_.lower).cwiseMax(0).cwiseMin(1);
  const Vector sums = plan_.interpolate(plan_.series_grid(series_.modes, blend), turns);
  return (turns.rowwise().minCoeff().array() > 0 && turns.rowwise().maxCoeff().array() < 1)
      .select(sums.cwiseMax(0), 0);
}

BQUAD_INLINE double SeriesSums::total(Index first, Index second) const {
  return spectra_[first].dot(spectra_[second]).real();
}

}  // namespace bquad::detail
