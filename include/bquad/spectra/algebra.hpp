#pragma once

// Spectra of sums and products of kernels.

#include <bquad/spectra/spectrum.hpp>
#include <vector>

namespace bquad::detail {

/// The spectrum of a constant kernel.
Spectrum zero_frequency(Index dimension);

/// The spectrum of a sum of kernels: the parts are mixed in proportion to their variances.
Spectrum mixed_spectrum(const std::vector<Spectrum>& parts, const Vector& variances);

/// The spectrum of a product of kernels: their frequencies add.
Spectrum convolved_spectrum(const Spectrum& left, const Spectrum& right);

/// The spectrum of a product over axes of one-dimensional kernels.
Spectrum independent_spectrum(const std::vector<Spectrum>& axes);

/// The spectrum of a kernel times cos(centre.t).
Spectrum modulated_spectrum(const Spectrum& base, const Vector& centre);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/spectra/algebra.ipp>
#endif
