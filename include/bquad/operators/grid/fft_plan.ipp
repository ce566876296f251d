#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/kernels/radial.hpp>
#include <bquad/measures/gaussian.hpp>
#include <bquad/numerics/algebra/cholesky.hpp>
#include <bquad/operators/grid/fft_plan.hpp>
#include <cmath>
#include <numbers>

namespace bquad::detail {

BQUAD_INLINE double grid_doubles(const Vector& cells) {
  const auto nodes = [&](Index axis) { return cells[axis] + (1 + 2 * Lattice::margin); };
  return (2.2 * std::exp2(cells.size()) + 4) * product_of(cells.size(), nodes) +
         24 * sum_of(cells.size(), nodes);
}

BQUAD_INLINE Vector cell_counts(const Lattice& lattice) {
  return tabulate(lattice.dimension(),
                  [&](Index axis) { return static_cast<double>(lattice.cells[axis]); });
}

/// How a stationary kernel falls away along each axis, found by probing, so that it serves a
/// user's.
struct KernelExtent {
  Vector detail;  // the lag at which it has fallen by a tenth
  Vector reach;   // the lag past which it is negligible; infinite if none was found
};

inline KernelExtent kernel_extent(const AnyKernel& kernel, const Vector& widths, double tolerance) {
  constexpr Index probes = 160;  // from 16 widths down to 1e-11 of one
  constexpr double ratio = 1.19;
  const double variance = require_positive("the kernel's value at lag 0", kernel.variance());
  KernelExtent extent{widths, Vector::Zero(widths.size())};
  for (Index axis = 0; axis < widths.size(); ++axis) {
    Matrix lags = Matrix::Zero(probes, widths.size());
    for (Index i = 0; i < probes; ++i) {
      lags(i, axis) = i == 0 ? 16 * widths[axis] : lags(i - 1, axis) / ratio;
    }
    Vector values = cross_covariance(kernel, lags, Matrix(Matrix::Zero(1, widths.size())));
    values /= variance;
    for (Index i = 0; i < probes; ++i) {
      if (values[i] < 0.9) {
        extent.detail[axis] = std::min(extent.detail[axis], lags(i, axis));
      }
      if (std::abs(values[i]) > tolerance) {
        extent.reach[axis] =
            std::max(extent.reach[axis], i == 0 ? infinity : ratio * lags(i, axis));
      }
    }
  }
  return extent;
}

/// The frequency on each axis past which |phi| < exp(-digits); infinite unless the law is normal.
inline Vector measure_cutoffs(const AnyMeasure& measure, double digits) {
  Vector cutoffs = Vector::Constant(measure.dimension, measure.components.empty() ? infinity : 0);
  for (const AnyMeasure& component : measure.components) {
    const Vector own = measure_cutoffs(component, digits);
    cutoffs = tabulate(own.size(), [&](Index axis) { return std::max(cutoffs[axis], own[axis]); });
  }
  if (measure.gaussian) {
    cutoffs = CholeskyFactor(measure.gaussian->covariance()).inverse_diagonal();
    transform_entries(cutoffs, [&](double precision) { return std::sqrt(2 * digits * precision); });
  }
  for (Index axis = 0; axis < std::ssize(measure.marginals); ++axis) {
    const LocalLaw& law = local_law(measure.marginals[axis]);
    if (law.family == LocalLaw::Family::normal) {
      cutoffs[axis] = std::sqrt(2 * digits) / law.scale;
    }
  }
  return cutoffs;
}

BQUAD_INLINE std::optional<FftPlan> spectral_plan(const AnyKernel& kernel,
                                                  const AnyMeasure& measure, double tolerance,
                                                  std::size_t budget) {
  const std::optional<Spectrum> spectrum = kernel.spectrum();
  const auto numerical = [](const AnyMeasure& part) {
    return std::any_of(part.marginals.begin(), part.marginals.end(), [](const Marginal& marginal) {
      return !local_law(marginal).has_closed_forms();
    });
  };
  if (!spectrum || !spectrum->density || !measure.characteristic || numerical(measure) ||
      std::any_of(measure.components.begin(), measure.components.end(), numerical)) {
    return std::nullopt;
  }
  const double negligible = tolerance / 100;
  Vector cutoffs = measure_cutoffs(measure, -std::log(negligible));
  if (const Rbf* rbf = kernel.as<Rbf>()) {
    const Vector lengthscales = broadcast("lengthscales", rbf->lengthscales(), measure.dimension);
    for (Index axis = 0; axis < measure.dimension; ++axis) {
      cutoffs[axis] =
          std::min(cutoffs[axis], std::sqrt(-2 * std::log(negligible)) / lengthscales[axis]);
    }
  }
  Lattice lattice = covering_box(measure, negligible);
  const Vector reach = kernel_extent(kernel, lattice.widths, negligible).reach;
  Vector cells(measure.dimension);
  for (Index axis = 0; axis < measure.dimension; ++axis) {
    lattice.origin[axis] += lattice.lower[axis] - reach[axis];
    lattice.lower[axis] = 0;
    lattice.widths[axis] += 2 * reach[axis];
    // Three times the Nyquist rate, to leave the interpolation something to work with.
    cells[axis] = std::max(3 / std::numbers::pi * (lattice.widths[axis] * cutoffs[axis]), 16.0);
  }
  if (!all_finite(cells) || !fits_budget(grid_doubles(2 * cells), budget) ||
      !is_finite(spectrum->density(Vector::Zero(measure.dimension)))) {
    return std::nullopt;
  }
  for (const double count : cells) {
    lattice.cells.push_back(smooth_size(static_cast<Index>(count)));
  }
  return FftPlan{lattice,
                 [=, density = *spectrum](const Lattice& level, const Execution& execution) {
                   return spectral_convolution(kernel, density, measure, level, cutoffs, execution);
                 }};
}

BQUAD_INLINE FftPlan sampled_plan(const AnyKernel& kernel, const AnyMeasure& measure,
                                  double tolerance, std::size_t budget) {
  constexpr double fewest_cells = 2;
  require_memory(text("an FFT grid in ", measure.dimension, " dimensions"),
                 grid_doubles(Vector::Constant(measure.dimension, 2 * fewest_cells)), budget,
                 budget == modest_grid_budget ? "set a tolerance" : "",
                 {Remedy::separable, Remedy::quasi_monte_carlo, Remedy::automatic});
  double tail = tolerance / 8;
  Lattice lattice = covering_box(measure, tail);
  const auto wanted = [&] {
    const Vector detail = kernel_extent(kernel, lattice.widths, 1).detail;
    return tabulate(detail.size(),
                    [&](Index axis) { return std::max(lattice.widths[axis] / detail[axis], 8.0); });
  };
  // A heavy tail is cut shorter than the tolerance asks, sooner than leave the kernel unresolved.
  while (tail < 1e-2 && !fits_budget(grid_doubles(4 * wanted()), budget)) {
    const Lattice smaller = covering_box(measure, tail *= 10);
    const auto kept = [&](Index axis) { return smaller.widths[axis] / lattice.widths[axis]; };
    if (tabulate(measure.dimension, kept).minCoeff() > 0.8) {
      break;
    }
    lattice = smaller;
  }
  // Start where repeated doubling ends just within the budget.
  const Vector cells = wanted();
  const auto scaled = [&](double factor) {
    return tabulate(cells.size(),
                    [&](Index axis) { return std::max(factor * cells[axis], 2 * fewest_cells); });
  };
  double fitting = 0;
  for (int exponent = 24 * 8; fitting == 0; --exponent) {
    const double factor = std::exp2(exponent / 8.0);
    fitting = fits_budget(grid_doubles(scaled(factor)), budget) ? factor : 0;
  }
  const double start = fitting / std::exp2(std::max(std::floor(std::log2(fitting)), 1.0));
  for (const double count : cells) {
    lattice.cells.push_back(static_cast<Index>(std::max(start * count, fewest_cells)));
  }
  return {lattice, [=](const Lattice& level, const Execution& execution) {
            return sampled_convolution(kernel, measure, level, execution);
          }};
}

}  // namespace bquad::detail
