#pragma once

#include <bquad/measures/box.hpp>
#include <bquad/operators/fft.hpp>
#include <bquad/operators/grid/fft_plan.hpp>
#include <vector>

namespace bquad::detail {

inline Lattice fixed_lattice(const FixedGrid& grid, const AnyMeasure& measure) {
  const Index dimension = measure.dimension;
  const Box box = checked_box(broadcast("grid.lower", grid.lower.values(), dimension),
                              broadcast("grid.upper", grid.upper.values(), dimension));
  if (!measure.has_normalised_density()) {
    const Box support = measure.support(default_tolerance);
    for (Index axis = 0; axis < dimension; ++axis) {
      require(support.lower[axis] >= box.lower[axis] && box.upper[axis] >= support.upper[axis],
              "grid must cover the density's support, or the density cannot be normalised");
    }
  }
  return {box.lower, Vector::Zero(dimension), box.upper - box.lower,
          Shape(dimension, require_at_least("grid.nodes", grid.nodes, 2))};
}

inline KernelMeans fixed_grid_means(const AnyKernel& kernel, const AnyMeasure& measure,
                                    const Lattice& lattice, const FftOptions& options,
                                    const Interpolation& interpolation) {
  const std::vector<AnyKernel> factors =
      measure.factors() ? kernel.factors() : std::vector<AnyKernel>();
  if (factors.empty()) {
    require_memory("the grid, with the finer one that gives its error,",
                   grid_doubles(2 * cell_counts(lattice)), options.memory_budget, "",
                   {Remedy::fewer_nodes, Remedy::separable, Remedy::quasi_monte_carlo});
    return fixed_convolution(kernel, measure, lattice, interpolation, options.execution);
  }
  std::vector<KernelMeans> parts;
  for (Index axis = 0; axis < measure.dimension; ++axis) {
    const Lattice line{Vector::Constant(1, lattice.origin[axis]),
                       Vector::Constant(1, lattice.lower[axis]),
                       Vector::Constant(1, lattice.widths[axis]),
                       {lattice.cells[axis]}};
    parts.push_back(
        fixed_grid_means(factors[axis], axis_measure(measure, axis), line, options, interpolation));
  }
  return combined(Combine::product, std::move(parts));
}

BQUAD_INLINE KernelMeans fft_means(const AnyKernel& kernel, const AnyMeasure& measure,
                                   const FftOptions& options, double aim,
                                   const Interpolation& interpolation) {
  require<Unsupported>(kernel.stationary(), {Remedy::quasi_monte_carlo, Remedy::automatic},
                       "Fft needs a stationary kernel, which ", kernel.name(), " is not");
  require<Unsupported>(static_cast<bool>(measure.density), {Remedy::automatic},
                       "Fft needs a measure with a density");
  const Accuracy accuracy = accuracy_for(options.tolerance, aim, options.memory_budget);
  if (options.grid) {
    KernelMeans means = fixed_grid_means(kernel, measure, fixed_lattice(*options.grid, measure),
                                         options, interpolation);
    require(!accuracy.demanded || means.relative_error() <= accuracy.tolerance, "tolerance is ",
            accuracy.tolerance,
            ", but the fixed grid does not deliver it; leave one of the two unset");
    return means;
  }
  const LeafRule leaf = [&](const AnyKernel& piece, const AnyMeasure& part, const Accuracy& share) {
    return refined_convolution(piece, part, share, interpolation, options.execution);
  };
  return delivered(
      supported(decompose(kernel, measure, accuracy, leaf), kernel, "Fft does not apply"),
      accuracy);
}

}  // namespace bquad::detail
