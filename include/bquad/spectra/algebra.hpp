#pragma once

// Spectra of sums and products of kernels.

#include <bquad/spectra/spectrum.hpp>
#include <vector>

namespace bquad::detail {

/// A constant's.
Spectrum zero_frequency(Index dimension);

/// A sum's: the parts are mixed in proportion to their variances.
Spectrum mixed_spectrum(const std::vector<Spectrum>& parts, const Vector& variances);

/// A product's: the frequencies add.
Spectrum convolved_spectrum(const Spectrum& left, const Spectrum& right);

/// That of a product over axes.
Spectrum independent_spectrum(const std::vector<Spectrum>& axes);

/// That of a kernel times cos(centre.t).
Spectrum modulated_spectrum(const Spectrum& base, const Vector& centre);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/spectra/algebra.ipp>
#endif
