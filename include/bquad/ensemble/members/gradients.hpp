#pragma once

// The members that learn from gradients as well as values. The search for them is the usual one.

#include <bquad/ensemble/members/family.hpp>

namespace bquad::detail {

/// The members of the values alone stay unless they are superseded: the gradients may be rougher
/// than the function. It leaves out those that contradict the values or do not fit in memory, and
/// adds warnings that say so.
void add_sloped_members(Fitting& fitting);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/gradients.ipp>
#endif
