#pragma once

// The family of members that correct a cheaper level. The usual rule weights them beside the
// level's own, so a cheaper level that tells nothing costs next to nothing.

#include <bquad/ensemble/members/family.hpp>

namespace bquad::detail {

/// None if no cheaper level helps, and then a warning says so.
void add_corrections(Fitting& fitting);

SharedPrior load_correction_prior(const Record& record, const Loading& loading);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/levels/corrections.ipp>
#endif
