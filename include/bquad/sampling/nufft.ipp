#pragma once

#include <algorithm>
#include <bquad/measures/points/even_points.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/numerics/nufft.hpp>
#include <bquad/sampling/nufft.hpp>
#include <cmath>
#include <complex>

namespace bquad {
namespace detail {

BQUAD_INLINE SeriesRequest::SeriesRequest(const SamplingTask& task)
    : planner(task.kernel), box(bounding_box(task.x)) {
  task.require_noise("Nufft");
  const double allowed = std::clamp(task.total_variation / 2 * std::sqrt(8.0) * task.noise /
                                        (static_cast<double>(task.size()) * task.kernel.variance()),
                                    1e-15, 1e-2);
  periods = box.upper - box.lower + planner.margins(allowed / 8);
  radius = planner.radius_for(allowed / 4);
}

BQUAD_INLINE double SeriesRequest::doubles() const {
  return 3 * NufftPlan::grid_doubles(planner.extents(periods, radius));
}

}  // namespace detail

BQUAD_INLINE std::vector<Draw> Nufft::draws(const detail::SamplingTask& task) {
  const detail::SeriesRequest request(task);
  detail::require_memory("the series that this lengthscale and total variation ask for",
                         request.doubles(), task.options.memory_budget, "",
                         {Remedy::preconditioned_ciq});
  const detail::FourierSeries series = request.planner.series(request.box.upper - request.box.lower,
                                                              request.periods, request.radius);
  const auto n = static_cast<double>(task.size());
  // The cost in total variation of a unit error in each wave: E|coefficient| is 1.254 amplitudes.
  const double exposure =
      std::sqrt(n) * 1.254 * series.amplitudes.sum() / std::sqrt(detail::two_pi * task.noise);
  const detail::NufftPlan plan(series.reach(), task.total_variation / 8 / exposure);
  const double bound =
      task.variation_from(n * task.kernel.variance() * (series.aliasing + series.tail)) +
      exposure * plan.error();

  std::vector<Draw> draws;
  for (Index i = 0; i < task.count; ++i) {
    Random random = task.stream(i);
    Eigen::VectorXcd coefficients(series.amplitudes.size());
    for (Index k = 0; k < coefficients.size(); ++k) {
      const double real = random.normal();
      coefficients[k] = series.amplitudes[k] * std::complex(real, random.normal());
    }
    const Vector grid = plan.series_grid(series.modes, coefficients);
    Vector y = std::sqrt(task.noise) * random.normals(task.size());
    constexpr Index block = 1 << 17;
    for (Index row = 0; row < y.size(); row += block) {
      detail::report(task.options.progress, "sampling", i * y.size() + row, task.count * y.size());
      const Index rows = std::min(block, y.size() - row);
      y.segment(row, rows) +=
          plan.interpolate(grid, series.turns(task.x.middleRows(row, rows), request.box.lower));
    }
    draws.push_back({.y = std::move(y),
                     .total_variation_bound = std::min(bound, 1.0),
                     .method = "nufft",
                     .rank = 2 * coefficients.size() - 1});
  }
  return draws;
}

}  // namespace bquad
