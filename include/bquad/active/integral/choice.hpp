#pragma once

// Where to run a function next, for its integral.

#include <bquad/active/basic_planner.hpp>
#include <bquad/analysis/surrogate.hpp>

namespace bquad::detail {

/// The Sobol points that come before any choice by a model.
Index first_design_size(Index dimension);

/// Whether no two of its points are the same.
bool is_continuous(const AnyMeasure& measure);

/// Greedy points if there is a fit and it has found the function smooth, or else Sobol points.
Matrix integral_points(const Surrogate* fitted, const AnyMeasure& measure, const Ledger& runs,
                       Index count, std::uint64_t seed);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/integral/choice.ipp>
#endif
