#pragma once

// Many inputs often act through one or two weighted sums. A kernel of those sums then needs only as
// many rows as a function of one or two inputs does, and follows an edge that lies along no axis.

#include <bquad/ensemble/members/family.hpp>

namespace bquad::detail {

/// Only if it predicts the rows clearly better than the members so far.
void add_ridge(Fitting& fitting);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/ridge.ipp>
#endif
