#pragma once

#include <algorithm>
#include <array>
#include <bquad/core/columns.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/numerics/nufft.hpp>
#include <bquad/operators/feature_means.hpp>
#include <bquad/operators/grid/fft_plan.hpp>
#include <bquad/operators/point_sums.hpp>
#include <bquad/spectra/features.hpp>
#include <cmath>
#include <complex>
#include <vector>

namespace bquad::detail {

BQUAD_INLINE Vector split_parts(const Eigen::VectorXcd& values) {
  return tabulate(2 * values.size(), [&, count = values.size()](Index i) {
    return i < count ? values[i].real() : values[i - count].imag();
  });
}

inline FeatureMeans closed_feature_means(const AnyMeasure& measure, const Matrix& frequencies,
                                         const Vector& origin) {
  require<Unsupported>(static_cast<bool>(measure.characteristic), {Remedy::fft, Remedy::automatic},
                       "Analytic feature means need a characteristic function");
  Eigen::VectorXcd phi(frequencies.rows());
  for (Index r = 0; r < phi.size(); ++r) {
    phi[r] = measure.characteristic(copy_of_row(frequencies, r), origin);
  }
  return {"analytic", split_parts(phi), Matrix(2 * phi.size(), 0)};
}

inline FeatureMeans sampled_feature_means(const AnyMeasure& measure, const SamplingScheme& scheme,
                                          const SamplingOptions& options, const Matrix& frequencies,
                                          const Vector& origin) {
  require(!options.tolerance,
          "tolerance is set, but sampled feature means take a number of samples; set that instead");
  require_host(options.execution, "finding the means of features");
  const std::vector<WeightedPoints> sets = replicate_sets(measure, scheme, options);
  Matrix each = Matrix::Zero(2 * frequencies.rows(), std::ssize(sets));
  parallel_for(each.cols(), parallel_work, [&](Index r) {
    for_each_range(0, sets[r].weights.size(), 256, [&](Index first, Index size) {
      add_product(
          each.middleCols(r, 1),
          fourier_features(centred(sets[r].points.middleRows(first, size), origin), frequencies),
          As::transposed, ConstBlock(sets[r].weights).middleRows(first, size), As::is);
    });
  });
  Matrix deviations = less_row_means(each);
  deviations *= std::sqrt(replicate_spread_weight(each.cols()));
  return {scheme.method, row_sums(each) / static_cast<double>(each.cols()), deviations};
}

/// One FFT of the masses on a lattice, interpolated at the frequencies: a non-uniform FFT.
inline Eigen::VectorXcd lattice_characteristic(const AnyMeasure& measure, const Lattice& lattice,
                                               const Matrix& frequencies, const Vector& origin) {
  Vector masses = lattice_masses(measure, lattice);
  require_some_mass(masses.sum());
  masses /= masses.sum();
  const Shape nodes = lattice.nodes();
  Shape middle = nodes;
  Vector centre(lattice.dimension());
  Vector units(lattice.dimension());
  for (Index axis = 0; axis < centre.size(); ++axis) {
    middle[axis] /= 2;
    centre[axis] = lattice.origin[axis] - origin[axis] +
                   lattice.offset(axis, static_cast<double>(middle[axis]));
    units[axis] = lattice.step(axis) / two_pi;
  }
  const Matrix turns = scaled_columns(frequencies, units);
  Modes modes(centre.size(), masses.size());
  Shape index(nodes.size(), 0);
  for (Index k = 0; k < masses.size(); ++k, advance(index, nodes, centre.size())) {
    std::transform(index.begin(), index.end(), middle.begin(), &modes(0, k), std::minus<>());
  }
  const NufftPlan plan(middle, 1e-12);
  const auto real_part_times = [&](std::complex<double> factor) -> Vector {
    Eigen::VectorXcd waves(masses.size());
    for (Index k = 0; k < waves.size(); ++k) {
      waves[k] = masses[k] * factor;
    }
    return plan.interpolate(plan.series_grid(modes, waves), turns);
  };
  const Vector real = real_part_times(1);
  const Vector imaginary = real_part_times({0, -1});
  Eigen::VectorXcd phi(frequencies.rows());
  for (Index r = 0; r < phi.size(); ++r) {
    const bool resolved = largest_magnitude(copy_of_row(turns, r)) < 0.5;
    phi[r] = resolved ? std::complex(real[r], imaginary[r]) *
                            std::polar(1.0, copy_of_row(frequencies, r).dot(centre))
                      : 0;
  }
  return phi;
}

/// phi at two resolutions, the finer first; axis by axis where the measure factors.
inline std::array<Eigen::VectorXcd, 2> transformed_density(const AnyMeasure& measure,
                                                           const FftOptions& options,
                                                           const Matrix& frequencies,
                                                           const Vector& origin) {
  if (measure.factors() && measure.dimension > 1) {
    const auto along = [&](Index axis) {
      return transformed_density(axis_measure(measure, axis), options,
                                 copy_of_column(frequencies, axis),
                                 Vector::Constant(1, origin[axis]));
    };
    std::array<Eigen::VectorXcd, 2> phi = along(0);
    for (Index axis = 1; axis < measure.dimension; ++axis) {
      const std::array<Eigen::VectorXcd, 2> factors = along(axis);
      for (Index r = 0; r < frequencies.rows(); ++r) {
        phi[0][r] *= factors[0][r];
        phi[1][r] *= factors[1][r];
      }
    }
    return phi;
  }
  require<Unsupported>(
      measure.density && measure.dimension <= NufftPlan::max_dimension,
      {Remedy::quasi_monte_carlo, Remedy::automatic},
      "Fft feature means need independent inputs, or a density in at most 3 dimensions");
  Lattice lattice = covering_box(measure, options.tolerance.value_or(default_tolerance) / 8);
  // Twenty nodes to the shortest wave, or what the budget allows.
  Vector cells = tabulate(measure.dimension, [&](Index axis) {
    const double highest = largest_magnitude(copy_of_column(frequencies, axis));
    return std::max(3 * (highest * lattice.widths[axis]), measure.dimension == 3 ? 32.0 : 256.0);
  });
  while (
      !fits_budget(grid_doubles(2 * cells), std::min(modest_grid_budget, options.memory_budget)) &&
      cells.maxCoeff() > 2) {
    transform_entries(
        cells, [most = 0.8 * cells.maxCoeff()](double count) { return std::min(count, most); });
  }
  for (const double count : cells) {
    lattice.cells.push_back(static_cast<Index>(count));
  }
  return {lattice_characteristic(measure, lattice.refined(), frequencies, origin),
          lattice_characteristic(measure, lattice, frequencies, origin)};
}

BQUAD_INLINE FeatureMeans fft_feature_means(const AnyMeasure& measure, const FftOptions& options,
                                            const Matrix& frequencies, const Vector& origin) {
  require_host(options.execution, "finding the means of features");
  require(!options.grid,
          "grid is set, but feature means size their grid from the frequencies; leave it unset");
  const auto [fine, coarse] = transformed_density(measure, options, frequencies, origin);
  FeatureMeans means{"fft", split_parts(fine),
                     plus_multiple(split_parts(fine), -1, split_parts(coarse))};
  const double error = largest_magnitude(means.deviations);
  if (!(error <= options.tolerance.value_or(infinity))) {
    refuse<OverBudget>({text("tolerance is ", options.tolerance.value_or(0),
                             ", but within its memory budget fft delivers ", roughly(2 * error)),
                        {Remedy::analytic},
                        "ask for that"});
  }
  return means;
}

BQUAD_INLINE FeatureMeans feature_means(const Analytic& /*op*/, const AnyMeasure& measure,
                                        const Matrix& frequencies, const Vector& origin) {
  return closed_feature_means(measure, frequencies, origin);
}

BQUAD_INLINE FeatureMeans feature_means(const MonteCarlo& op, const AnyMeasure& measure,
                                        const Matrix& frequencies, const Vector& origin) {
  return sampled_feature_means(measure, random_scheme, op.options(), frequencies, origin);
}

BQUAD_INLINE FeatureMeans feature_means(const QuasiMonteCarlo& op, const AnyMeasure& measure,
                                        const Matrix& frequencies, const Vector& origin) {
  return sampled_feature_means(measure, sobol_scheme, op.options(), frequencies, origin);
}

BQUAD_INLINE FeatureMeans feature_means(const Automatic& op, const AnyMeasure& measure,
                                        const Matrix& frequencies, const Vector& origin) {
  if (measure.characteristic) {
    return closed_feature_means(measure, frequencies, origin);
  }
  if (measure.density && measure.dimension <= NufftPlan::max_dimension) {
    return fft_feature_means(measure, {.memory_budget = op.options().memory_budget}, frequencies,
                             origin);
  }
  return sampled_feature_means(
      measure, measure.from_unit_cube || !measure.sample ? sobol_scheme : random_scheme,
      {.seed = op.options().seed}, frequencies, origin);
}

}  // namespace bquad::detail
