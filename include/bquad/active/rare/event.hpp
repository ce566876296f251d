#pragma once

// The probability of a negative margin, and where to run next so as to narrow it.

#include <bquad/active/rare/limit_state.hpp>
#include <bquad/analysis/quantity.hpp>
#include <cstdint>

namespace bquad::detail {

Quantity event_probability(const LimitState& limit, const StandardMeasure& measure,
                           std::uint64_t seed);

/// The points that most lower the probability of being on the wrong side of the limit, after the
/// stepwise uncertainty reduction of Bect and others (2012). `turn` counts the points so far.
Matrix limit_points(const LimitState& limit, const Matrix& pending, Index count, Index turn);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/rare/event.ipp>
#endif
