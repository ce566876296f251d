#pragma once

// Learning frequencies. Descent from random ones gets stuck, so they are found a few at a time at
// the peaks of the residual's periodogram, and then refined together by Gauss-Newton.

#include <bquad/models/observations.hpp>

namespace bquad::detail {

/// At most `most` angular frequencies, in the user's units; none if the data show no tone.
Matrix learn_tones(const Observations& data, const Vector& spreads, Index most,
                   const FitOptions& options);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/low_rank/tones.ipp>
#endif
