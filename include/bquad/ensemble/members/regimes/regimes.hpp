#pragma once

// A simulator that switches between regimes leaves a gap in its values. One kernel blurs the jump,
// and rings beside it. This family fits each side of the gap apart, and learns where each holds.

#include <bquad/ensemble/members/family.hpp>

namespace bquad::detail {

/// Only if the values have such a gap, and it predicts them better than the members so far.
void add_regimes(Fitting& fitting);

SharedPrior load_regimes_prior(const Record& record, const Loading& loading);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/regimes/regimes.ipp>
#endif
