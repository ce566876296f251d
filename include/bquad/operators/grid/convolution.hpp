#pragma once

// FFBQ at one resolution: z = k * p on the nodes of a lattice, by either of two routes.

#include <bquad/kernels/execution.hpp>
#include <bquad/numerics/grid.hpp>
#include <bquad/operators/grid/lattice.hpp>

namespace bquad::detail {

struct Convolution {
  Lattice lattice;
  Execution execution;
  GridValues z{};
  double total = 0;
  /// Empty on the spectral route, whose box holds all of z.
  Vector masses{};
  /// The masses' sum before any normalising.
  double found_mass = 1;
  /// What lies outside the box, relative to the kernel's variance.
  double truncation = 0;
};

/// k * masses at the nodes moved by `shift`. Padding to twice the size makes it a linear
/// convolution.
GridValues convolve(const AnyKernel& kernel, const Lattice& lattice, const Vector& masses,
                    const Vector& shift, const Execution& execution);

/// The route for any stationary kernel and any density.
Convolution sampled_convolution(const AnyKernel& kernel, const AnyMeasure& measure,
                                const Lattice& lattice, const Execution& execution);

/// The route by analytic transforms, which is blind to a kernel's roughness. The lattice starts at
/// its origin, spans one period, and resolves the cutoffs.
Convolution spectral_convolution(const AnyKernel& kernel, const Spectrum& spectrum,
                                 const AnyMeasure& measure, const Lattice& lattice,
                                 const Vector& cutoffs, const Execution& execution);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/operators/grid/convolution.ipp>
#endif
