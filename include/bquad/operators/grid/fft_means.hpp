#pragma once

// FFBQ's refinement loop, and z away from the nodes.

#include <bquad/kernels/execution.hpp>
#include <bquad/numerics/grid.hpp>
#include <bquad/operators/grid/lattice.hpp>
#include <bquad/operators/kernel_means.hpp>

namespace bquad::detail {

/// An interpolator policy with its type erased.
struct Interpolation {
  const char* method;
  Vector (*at)(const GridValues&, const Matrix&);
  GridValues (*doubled)(GridValues, Index);
};

template <Interpolator Scheme>
inline constexpr Interpolation interpolation{Scheme::method, interpolate<Scheme>,
                                             double_resolution<Scheme>};

/// Doubles the resolution until two agree to the tolerance, or no more can be gained. The reported
/// error is that of the coarser of the last two, and the result is the finer.
KernelMeans refined_convolution(const AnyKernel& kernel, const AnyMeasure& measure,
                                const Accuracy& accuracy, const Interpolation& interpolation,
                                const Execution& execution = {});

/// The result on just this lattice; its error comes from one twice as fine, if anyone asks.
KernelMeans fixed_convolution(const AnyKernel& kernel, const AnyMeasure& measure,
                              const Lattice& lattice, const Interpolation& interpolation,
                              const Execution& execution);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/operators/grid/fft_means.ipp>
#endif
