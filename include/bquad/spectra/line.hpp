#pragma once

// Spectra of the one-dimensional factors that are not radial profiles.

#include <bquad/spectra/spectrum.hpp>

namespace bquad::detail {

/// Harmonic n has weight I_n(a) exp(-a), a = 1/l^2: the law of a walk of Poisson(a) steps of +-1.
Spectrum periodic_spectrum(double lengthscale, double period);

Spectrum taper_spectrum(double lengthscale);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/spectra/line.ipp>
#endif
