#pragma once

// A Gaussian process on a lattice, after Jagadeeswaran and Hickernell (2019). Its kernel is a
// product over the axes of 1 + weight * `bernoulli_wave`, so its Gram matrix is circulant, the FFT
// solves it exactly, and its integral is the plain average.

#include <bquad/models/estimate.hpp>
#include <bquad/numerics/fft.hpp>
#include <bquad/numerics/rules/rank1_lattice.hpp>

namespace bquad::detail {

/// The eigenvalues of the Gram matrix, as shares of their sum, for the frequencies from 0 to N / 2.
/// The first is the variance of the plain average, over that of a value. `column` is room to work
/// in.
Eigen::ArrayXd lattice_spectrum(const Rank1Lattice& lattice, int degree, const Vector& weights,
                                RealFft& column);

/// That first share for degree 2, which needs no FFT. Random points would give 1 / N.
double lattice_error(const Rank1Lattice& lattice, const Vector& weights);

/// Fits the kernel's degree, weights, amplitude and noise. `values` are in the lattice's order.
Estimate lattice_integral(const Rank1Lattice& lattice, const Vector& values);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/lattice_model.ipp>
#endif
