#pragma once

// Which inputs matter. The inputs must be independent.

#include <array>
#include <bquad/analysis/output/statistic.hpp>
#include <string_view>
#include <vector>

namespace bquad::detail {

/// Throws `Unsupported`, naming the question, unless they are, and the measure's mass is 1.
void require_independent_inputs(std::string_view question, const AnyMeasure& measure);

/// Sets of inputs, by their columns.
using InputGroups = std::vector<std::vector<Index>>;

InputGroups lone_inputs(Index dimension);

/// For each group, its first-order index and then its total one, as shares of the function's
/// variance.
using IndexStatistics = std::vector<std::array<Statistic, 2>>;

/// Throws `std::invalid_argument` if a group is empty, or names an input twice or one that is not
/// there.
IndexStatistics group_statistics(const FittedFunction& function, const InputGroups& groups);

Sensitivity sobol_indices(const FittedFunction& function, const IndexStatistics& found,
                          const Quantity& unexplained);

/// The function's mean with one input held at each of these values.
std::vector<Quantity> main_effect(const FittedFunction& function, Index input,
                                  const Vector& values);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/indices/sensitivity.ipp>
#endif
