#pragma once

#include <algorithm>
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
  Matrix turns = frequencies;
  for (Index axis = 0; axis < centre.size(); ++axis) {
    middle[axis] /= 2;
    centre[axis] = lattice.origin[axis] - origin[axis] +
                   lattice.offset(axis, static_cast<double>(middle[axis]));
    turns.col(axis) *= lattice.step(axis) / two_pi;
  }
  Modes modes(centre.size(), masses.size());
  Shape index(nodes.size(), 0);
  for (Index k = 0; k < masses.size(); ++k, advance(index, nodes, centre.size())) {
    std::transform(index.begin(), index.end(), middle.begin(), &modes(0, k), std::minus<>());
  }
  const NufftPlan plan(middle, 1e-12);
  const Vector real =
      plan.interpolate(plan.series_grid(modes, masses.cast<std::complex<double>>()), turns);
  const Vector imaginary =
      plan.interpolate(plan.series_grid(modes, masses * std::complex<double>(0, -1)), turns);
  Eigen::VectorXcd phi(frequencies.rows());
  for (Index r = 0; r < phi.size(); ++r) {
    const bool resolved = turns.row(r).lpNorm<Eigen::Infinity>() < 0.5;
    phi[r] = resolved ? std::complex(real[r], imaginary[r]) *
                            std::polar(1.0, frequencies.row(r).dot(centre))
                      : 0;
  }
  return phi;
}

/// phi at two resolutions, as columns; axis by axis where the measure factors.
inline Eigen::MatrixX2cd transformed_density(const AnyMeasure& measure, const FftOptions& options,
                                             const Matrix& frequencies, const Vector& origin) {
  Eigen::MatrixX2cd phi = Eigen::MatrixX2cd::Ones(frequencies.rows(), 2);
  if (measure.factors() && measure.dimension > 1) {
    for (Index axis = 0; axis < measure.dimension; ++axis) {
      phi.array() *= transformed_density(axis_measure(measure, axis), options,
                                         frequencies.col(axis), origin.segment(axis, 1))
                         .array();
    }
    return phi;
  }
  require<Unsupported>(
      measure.density && measure.dimension <= NufftPlan::max_dimension,
      {Remedy::quasi_monte_carlo, Remedy::automatic},
      "Fft feature means need independent inputs, or a density in at most 3 dimensions");
  Lattice lattice = covering_box(measure, options.tolerance.value_or(default_tolerance) / 8);
  // Twenty nodes to the shortest wave, or what the budget allows.
  const Vector highest = frequencies.cwiseAbs().colwise().maxCoeff().transpose();
  Vector cells =
      (3 * highest.cwiseProduct(lattice.widths)).cwiseMax(measure.dimension == 3 ? 32 : 256);
  while (
      !fits_budget(grid_doubles(2 * cells), std::min(modest_grid_budget, options.memory_budget)) &&
      cells.maxCoeff() > 2) {
    cells = cells.cwiseMin(0.8 * cells.maxCoeff());
  }
  for (const double count : cells) {
    lattice.cells.push_back(static_cast<Index>(count));
  }
  phi.col(0) = lattice_characteristic(measure, lattice.refined(), frequencies, origin);
  phi.col(1) = lattice_characteristic(measure, lattice, frequencies, origin);
  return phi;
}

BQUAD_INLINE FeatureMeans fft_feature_means(const AnyMeasure& measure, const FftOptions& options,
                                            const Matrix& frequencies, const Vector& origin) {
  require_host(options.execution, "finding the means of features");
  require(!options.grid,
          "grid is set, but feature means size their grid from the frequencies; leave it unset");
  const Eigen::MatrixX2cd phi = transformed_density(measure, options, frequencies, origin);
  FeatureMeans means{"fft", split_parts(phi.col(0)), split_parts(phi.col(0) - phi.col(1))};
  const double error = means.deviations.lpNorm<Eigen::Infinity>();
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
