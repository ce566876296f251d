#pragma once

// Hyperparameters that were found on a thin subset say little of the finer scales that all the rows
// show. So they are refined on a few neighbourhoods, which are as dense as the whole.

#include <bquad/core/shared.hpp>
#include <bquad/models/training/fitting.hpp>
#include <optional>

namespace bquad::detail {

/// That of runs of so many rows, which are independent but share their mean and their amplitude.
Likelihood block_likelihood(Index block_rows);

/// The kernel of the same form and parameters that is rougher by `step`, if there is one.
using Roughened = Closure<std::optional<AnyKernel>(const AnyKernel& kernel, Index step)>;

/// Nothing, unless the neighbourhoods clearly prefer it to `first`.
std::optional<Hyperparameters> refined_on_neighbourhoods(const Hyperparameters& first,
                                                         const Observations& data,
                                                         const Roughened& roughened,
                                                         const FitOptions& options);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/vecchia/likelihood.ipp>
#endif
