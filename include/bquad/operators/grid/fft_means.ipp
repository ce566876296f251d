#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/numbers.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/measures/points/even_points.hpp>
#include <bquad/operators/grid/fft_means.hpp>
#include <bquad/operators/grid/fft_plan.hpp>
#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace bquad::detail {

/// The largest gap over the box between the coarse interpolant and the fine values, or in Z.
inline double disagreement(const Convolution& coarse, const Convolution& fine,
                           const Interpolation& interpolation) {
  const GridValues predicted = interpolation.doubled(coarse.z, Lattice::margin);
  const Index length = predicted.shape.back();
  double worst = std::abs(coarse.total - fine.total);
  Shape index(predicted.shape.size(), 0);
  for (Index first = 0; first < predicted.values.size();
       first += length, advance(index, predicted.shape, std::ssize(index) - 1)) {
    const Index start =
        line_number(index, fine.z.shape, Lattice::margin) * fine.z.shape.back() + Lattice::margin;
    for (Index i = 0; i < length; ++i) {
      worst = std::max(worst, std::abs(predicted.values[first + i] - fine.z.values[start + i]));
    }
  }
  return worst;
}

inline Vector sum_over_nodes(const AnyKernel& kernel, const Convolution& level, const Points& x) {
  return kernel_times(kernel, centred(x, level.lattice.origin), level.lattice.node_offsets(),
                      level.masses);
}

/// Space is tiled by copies of the box. Points in another copy are served by a shifted convolution
/// or, if they are few, by a direct sum, so the data never enlarge the grid.
inline Vector means_at(const AnyKernel& kernel, const Convolution& level,
                       const Interpolation& interpolation, const Points& x) {
  const Lattice& lattice = level.lattice;
  const Vector cells = cell_counts(lattice);
  Matrix positions = lattice.positions(x);
  std::map<std::vector<double>, std::vector<Index>> copies;
  std::vector<double> copy(x.cols());
  for (Index row = 0; row < x.rows(); ++row) {
    for (Index axis = 0; axis < x.cols(); ++axis) {
      const double along = positions(row, axis) - Lattice::margin;
      copy[axis] = along > -1 && along < cells[axis] + 1 ? 0 : std::floor(along / cells[axis]);
      positions(row, axis) -= copy[axis] * cells[axis];
    }
    copies[copy].push_back(row);
  }
  Vector z = Vector::Zero(x.rows());
  const auto scatter = [&](const std::vector<Index>& rows, const Vector& values) {
    for (Index i = 0; i < values.size(); ++i) {
      z[rows[i]] = values[i];
    }
  };
  std::vector<Index> strays;
  for (const auto& [key, rows] : copies) {
    Vector shift = Numbers(key).values();
    const double farthest = largest_magnitude(shift);
    if (farthest == 0) {
      scatter(rows, interpolation.at(level.z, select_rows(positions, rows)));
    } else if (level.masses.size() == 0) {
      continue;  // the spectral route's box holds all of z
    } else if (std::ssize(rows) > (Index{64} << x.cols()) && farthest < 16) {
      multiply_entries(shift.data(), lattice.widths.data(), shift.size());
      scatter(rows,
              interpolation.at(convolve(kernel, lattice, level.masses, shift, level.execution),
                               select_rows(positions, rows)));
    } else {
      strays.insert(strays.end(), rows.begin(), rows.end());
    }
  }
  if (!strays.empty()) {
    scatter(strays, sum_over_nodes(kernel, level, select_rows(x, strays)));
  }
  return z;
}

inline constexpr double fft_rounding = 8 * epsilon;

/// `other` is the same measure at another resolution.
inline KernelMeans convolution_means(const AnyKernel& kernel,
                                     const std::shared_ptr<const Convolution>& level,
                                     const Lazy<std::shared_ptr<const Convolution>>& other,
                                     Lazy<double> error, const Interpolation& interpolation) {
  require_some_mass(level->found_mass);
  KernelMeans means{
      .method = interpolation.method,
      .at = [=](const Points& x) { return means_at(kernel, *level, interpolation, x); },
      .total = known(level->total),
      .error = std::move(error),
      .scale = kernel.variance()};
  if (level->masses.size() > 0) {
    means.replicates = [=](const Points& x) {
      Matrix z(x.rows(), 2);
      set_column(z, 0, sum_over_nodes(kernel, *level, x));
      set_column(z, 1, sum_over_nodes(kernel, *other(), x));
      return Replicates{z, Numbers{level->total, other()->total}.values(), Numbers{1, 0}.values(),
                        1, (level->truncation + 4 * fft_rounding) * kernel.variance()};
    };
  }
  return means;
}

/// A user's density may hide a narrow peak or a jump. It is not believed until it has been
/// sampled finely, and its mass must agree on a grid whose cells do not nest with the others.
inline double density_error(const AnyMeasure& measure, const Convolution& coarse,
                            const Convolution& fine, bool thorough) {
  if (measure.has_normalised_density() || fine.masses.size() == 0) {
    return 0;
  }
  double gap = std::abs(fine.found_mass - coarse.found_mass);
  if (thorough) {
    Shape cells = coarse.lattice.cells;
    for (Index& count : cells) {
      count += count / 3 + 1;
    }
    gap = std::max(gap, std::abs(fine.found_mass -
                                 lattice_masses(measure, fine.lattice.with_cells(cells)).sum()));
  }
  return fine.found_mass > 0 ? std::min(gap / fine.found_mass, 1.0) : 1;
}

inline bool sampled_enough(const AnyMeasure& measure, const Convolution& level) {
  const double evaluations = product_of(measure.dimension, [&](Index axis) {
    return density_rule_order(measure.dimension) * static_cast<double>(level.lattice.cells[axis]);
  });
  return measure.has_normalised_density() || level.masses.size() == 0 ||
         evaluations > (measure.dimension == 1 ? 1e5 : 1e6);
}

/// Whether doubling at the rate seen so far could reach the tolerance within the budget.
inline bool within_reach(Vector cells, double gap, double rate, const Accuracy& accuracy) {
  while (fits_budget(grid_doubles(cells *= 2), accuracy.memory_budget)) {
    gap *= rate / 2;
  }
  return gap <= accuracy.tolerance;
}

BQUAD_INLINE KernelMeans refined_convolution(const AnyKernel& kernel, const AnyMeasure& measure,
                                             const Accuracy& accuracy,
                                             const Interpolation& interpolation,
                                             const Execution& execution) {
  const double tolerance = std::max(accuracy.tolerance, 2 * fft_rounding);
  const std::size_t modest = std::min(modest_grid_budget, accuracy.memory_budget);
  const std::size_t budget = accuracy.demanded ? accuracy.memory_budget : modest;
  std::optional<FftPlan> plan = spectral_plan(kernel, measure, tolerance, modest);
  if (!plan) {
    plan = sampled_plan(kernel, measure, tolerance, budget);
  }
  const double variance = kernel.variance();
  auto fine = shared_new<const Convolution>(plan->convolve(plan->first, execution));
  double previous_gap = infinity;
  while (true) {
    auto coarse = fine;
    fine = shared_new<const Convolution>(plan->convolve(coarse->lattice.refined(), execution));
    const double floor = fine->truncation + fft_rounding;
    const double change = disagreement(*coarse, *fine, interpolation) / variance;
    double gap = change + density_error(measure, *coarse, *fine, false);
    // On a coarse grid, missing mass may be a narrow peak that a finer one will find.
    const bool stuck = gap < fine->truncation / 8 && fine->truncation > coarse->truncation / 2 &&
                       fine->truncation < 0.1;
    const bool settled =
        sampled_enough(measure, *fine) &&
        (gap + floor <= tolerance || stuck || (gap < 1e-13 && gap > previous_gap / 2));
    const Vector next = 2 * cell_counts(fine->lattice);
    const bool affordable = fits_budget(grid_doubles(next), modest) ||
                            (fits_budget(grid_doubles(next), budget) &&
                             within_reach(next / 2, gap, gap / previous_gap, accuracy));
    if (settled || !affordable) {
      const double checked = change + density_error(measure, *coarse, *fine, true);
      if (!affordable || checked <= std::max(2 * gap, tolerance - floor)) {
        return convolution_means(
            kernel, fine, Lazy<std::shared_ptr<const Convolution>>([coarse] { return coarse; }),
            known((checked + floor) * variance), interpolation);
      }
      gap = checked;
    }
    previous_gap = gap;
  }
}

BQUAD_INLINE KernelMeans fixed_convolution(const AnyKernel& kernel, const AnyMeasure& measure,
                                           const Lattice& lattice,
                                           const Interpolation& interpolation,
                                           const Execution& execution) {
  const auto level =
      shared_new<const Convolution>(sampled_convolution(kernel, measure, lattice, execution));
  const Lazy<std::shared_ptr<const Convolution>> finer([=] {
    return shared_new<const Convolution>(
        sampled_convolution(kernel, measure, lattice.refined(), execution));
  });
  const Lazy<double> error([=] {
    const double doubt =
        level->truncation + density_error(measure, *level, *finer(), true) + fft_rounding;
    return 2 * disagreement(*level, *finer(), interpolation) + doubt * kernel.variance();
  });
  return convolution_means(kernel, level, finer, error, interpolation);
}

}  // namespace bquad::detail
