#pragma once

#include "methods.hpp"
#include "result.hpp"

namespace programs {

/// The most rows that a plot shows.
inline constexpr Index most_plotted_rows = 1500;

/// Integrates a table too large to hold, of which `first_block` has been read. `columns` are the
/// inputs and then the targets. A file is read three times: for a sample to fit, for the sums, and
/// for the residuals. A pipe is read once, with the fit made to its first block.
std::vector<Result> integrate_stream(Table& table, const std::vector<Index>& columns,
                                     Matrix first_block, const Method& method);

}  // namespace programs
