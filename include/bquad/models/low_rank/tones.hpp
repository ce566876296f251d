#pragma once

// Learning frequencies. Descent from random ones gets stuck, so they are found a few at a time at
// the peaks of the residual's periodogram, and then refined together by Gauss-Newton.

#include <bquad/models/observations.hpp>

namespace bquad::detail {

struct ToneLimits {
  Index most = 0;
  /// The search ends after so many tones in a row have not helped. A search can miss, and one tone
  /// can need another beside it before either helps.
  int patience = 4;
};

/// Angular frequencies, in the user's units; none if the data show no tone.
Matrix learn_tones(const Observations& data, const Vector& spreads, const ToneLimits& limits,
                   const FitOptions& options);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/low_rank/tones.ipp>
#endif
