#pragma once

// Spectra of the radial kernels. Each is a normal law whose precision may itself be random.

#include <bquad/spectra/spectrum.hpp>

namespace bquad::detail {

Spectrum rbf_spectrum(const Vector& lengthscales);

/// Student's t with 2 nu degrees of freedom: one chi-square serves all axes.
Spectrum matern_spectrum(const Vector& lengthscales, double nu);

/// The variance-gamma law, whose density is infinite at 0 unless alpha > d/2.
Spectrum rational_quadratic_spectrum(const Vector& lengthscales, double alpha);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/spectra/radial.ipp>
#endif
