#pragma once

#include <algorithm>
#include <bit>
#include <bquad/active/design.hpp>
#include <bquad/active/greedy.hpp>
#include <bquad/active/planner.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/coordinates.hpp>
#include <bquad/integrate.hpp>
#include <bquad/kernels/tiled.hpp>
#include <bquad/measures/point_sets.hpp>
#include <bquad/models/exponentiated.hpp>
#include <cmath>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

namespace bquad {
namespace detail {

BQUAD_INLINE Index first_design_size(Index dimension) {
  return static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(4 * (dimension + 1) + 4)));
}

/// The first `count` points of the Sobol design that are not among those taken, allowing for a
/// file's rounding.
inline Matrix next_sobol_points(const AnyMeasure& measure, const Matrix& taken, Index count,
                                std::uint64_t seed) {
  Matrix design = design_points(measure, taken.rows() + require_at_least("count", count, 1), seed);
  if (taken.rows() == 0) {
    return design;
  }
  const Vector units = axis_spreads(design, design).cwiseInverse();
  const Vector origin = design.row(0).transpose();
  const Matrix scaled = centred(design, origin) * units.asDiagonal();
  const double same = square(std::min(3e-2, 0.1 / static_cast<double>(design.rows()))) *
                      std::pow(static_cast<double>(design.cols()), 3);
  const Vector distances = nearest_distances(scaled, centred(taken, origin) * units.asDiagonal());
  std::vector<Index> rows(design.rows());
  std::iota(rows.begin(), rows.end(), 0);
  std::stable_partition(rows.begin(), rows.end(),
                        [&](Index row) { return distances[row] > std::min(same, 1e-3); });
  rows.resize(count);
  return select_rows(design, rows);
}

/// Greedy points are better than Sobol's only under a model that has found the function smooth.
inline bool can_guide(const Solution& solution) {
  if (!solution.process || !solution.coordinates) {
    return false;
  }
  const ExactGp& gp = *solution.process;
  const Vector errors = gp.data().y - gp.leave_one_out().mean;
  return errors.norm() <
             0.5 * std::sqrt(static_cast<double>(errors.size())) * column_spreads(gp.data().y)[0] &&
         gp.kernel().name().find("matern12") == std::string::npos;
}

inline Matrix guided_points(const Solution& solution, const AnyMeasure& measure,
                            const Matrix& taken, Index count, std::uint64_t seed) {
  const ExactGp& gp = *solution.process;
  const Coordinates& coordinates = *solution.coordinates;
  std::function<Vector(const Points&)> means;
  double noise = gp.settings().noise.mean();
  // Noise at its floor is only a safeguard; taken at face value, it would draw points to average
  // it.
  noise *= noise < 10 * noise_floor(gp.data().size()) * gp.kernel_scale() ? 0.01 : 1;
  if (solution.logarithmic) {
    const PointSource source = [&](Index size, Index replicate) {
      return even_points(coordinates.measure, size, seed, replicate);
    };
    means = [&gp,
             tilted = Exponentiated(gp, gp.data().offset + gp.data().scale * gp.data().y.maxCoeff(),
                                    source)
                          .tilted_points()](const Points& x) {
      return kernel_times(gp.kernel(), x, tilted.points, tilted.weights);
    };
  } else {
    const KernelMeans exact = Automatic().means(gp.kernel(), coordinates.measure, 1e-14);
    noise = std::max(noise, exact.sampled ? 0 : 10 * exact.error());
    means = exact.at;
  }
  const Matrix pool =
      candidate_pool(measure, count, seed + static_cast<std::uint64_t>(taken.rows()));
  return select_rows(pool, greedy_rows(gp.kernel(), means, coordinates.map(taken),
                                       coordinates.map(pool), count, noise));
}

}  // namespace detail

BQUAD_INLINE Planner::Planner(detail::AnyMeasure measure, const PlannerOptions& options)
    : measure_(std::move(measure)), x_(0, measure_.dimension), pending_(0, measure_.dimension) {
  options_.seed = options.seed;
  if (options.noise_variance) {
    options_.noise_variance =
        detail::require_non_negative("noise_variance", *options.noise_variance);
  }
}

BQUAD_INLINE Matrix Planner::ask(Index count) {
  const Matrix taken = detail::stack_rows(x_, pending_);
  const bool guided =
      y_.size() >= detail::first_design_size(measure_.dimension) && detail::can_guide(solution_());
  Matrix points = guided ? detail::guided_points(solution_(), measure_, taken, count, options_.seed)
                         : detail::next_sobol_points(measure_, taken, count, options_.seed);
  expect(points);
  return points;
}

BQUAD_INLINE void Planner::expect(const detail::Points& x) {
  detail::require_points("x", x, measure_.dimension);
  pending_ = detail::stack_rows(pending_, x);
}

BQUAD_INLINE void Planner::tell(const detail::Points& x, const detail::ConstBlock& y) {
  const detail::Observations block = detail::checked_observations(x, y, {}, measure_.dimension);
  x_ = detail::stack_rows(x_, block.x);
  y_ = detail::join(y_, block.y);
  const Vector distances = detail::nearest_distances(pending_, block.x);
  std::vector<Index> waiting;
  for (Index row = 0; row < pending_.rows(); ++row) {
    if (distances[row] > 0) {
      waiting.push_back(row);
    }
  }
  pending_ = detail::select_rows(pending_, waiting);
  solution_ =
      detail::Lazy<detail::Solution>([x = x_, y = y_, measure = measure_, options = options_] {
        return detail::default_solution(x, y, measure, options);
      });
}

BQUAD_INLINE Estimate Planner::estimate() const {
  detail::require(y_.size() > 0,
                  "the planner has been told no values, but an estimate needs at least 2");
  return solution_().estimate;
}

}  // namespace bquad
