#pragma once

#include <bquad/spectra/spectrum.hpp>

namespace bquad::detail {

/// Frequencies with the same law, but spread by Sobol points where the spectrum allows. They
/// reproduce the kernel better than independent ones.
Matrix spread_frequencies(Spectrum spectrum, Index count, Index dimension, Random& random);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/spectra/spread.ipp>
#endif
