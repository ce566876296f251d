#pragma once

// Choosing FFBQ's route, box and first resolution from the kernel, the measure and the tolerance.

#include <bquad/core/shared.hpp>
#include <bquad/operators/grid/convolution.hpp>
#include <optional>

namespace bquad::detail {

/// Without a demanded tolerance, FFBQ stops at a few million nodes.
inline constexpr std::size_t modest_grid_budget = std::size_t{256} << 20U;

/// The doubles that a sampled convolution holds at once: two padded arrays, the results at two
/// resolutions, and the Gauss rules of the axes.
double grid_doubles(const Vector& cells);

Vector cell_counts(const Lattice& lattice);

struct FftPlan {
  Lattice first;
  Closure<Convolution(const Lattice&, const Execution&)> convolve;
};

/// Applies when both transforms are known in closed form, one of them decays like a Gaussian, and
/// the kernel is not so wide that the period would dwarf the measure.
std::optional<FftPlan> spectral_plan(const AnyKernel& kernel, const AnyMeasure& measure,
                                     double tolerance, std::size_t budget);

FftPlan sampled_plan(const AnyKernel& kernel, const AnyMeasure& measure, double tolerance,
                     std::size_t budget);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/operators/grid/fft_plan.ipp>
#endif
