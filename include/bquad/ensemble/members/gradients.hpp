#pragma once

// The members that learn from gradients as well as values. The search for them is the usual one.

#include <bquad/ensemble/guards/guards.hpp>
#include <vector>

namespace bquad::detail {

/// Throws unless the settings' gradients suit so many rows, the measure and the chosen model.
void require_usable_gradients(Index rows, const AnyMeasure& measure, const Settings& settings);

/// The table's data with the user's gradients, standardised. `places` gives each of the
/// user's rows its place in the data. Rows at one point give the first of them their average.
Observations with_gradients(Observations data, const std::vector<Index>& places,
                            const Matrix& given);

/// Adds to the members of the values alone, which stay unless they are superseded: the gradients
/// may be rougher than the function. It leaves out those that contradict the values or do not fit
/// in memory, and adds warnings that say so.
std::vector<Answer> with_sloped_members(const std::vector<Answer>& plain, const Observations& data,
                                        Question& question, const Settings& settings,
                                        std::vector<Warning>& warnings);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/gradients.ipp>
#endif
