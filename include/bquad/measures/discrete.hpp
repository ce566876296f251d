#pragma once

// Inputs that take only some values.

#include <bquad/core/numbers.hpp>
#include <bquad/measures/marginal.hpp>

namespace bquad {

/// The most values of a discrete input, and the most categories of a categorical one.
inline constexpr Index most_levels = 1024;

namespace marginal {

/// Numbers whose order and distances mean something, such as the teeth of a gear. The weights are
/// rescaled to sum to 1. Throws `std::invalid_argument` if a value is repeated or not finite, there
/// are more than `most_levels`, or the weights are negative, all zero, or neither one number nor
/// one for each value.
Marginal discrete(const Numbers& values, const Numbers& weights = 1);

/// Kinds that have no order, such as materials, coded 0, 1, ... as their weights are listed. `fit`
/// takes each to be equally like every other; an `Estimator` uses your kernel on the codes as they
/// are. Throws as `discrete` does.
Marginal categorical(const Numbers& weights);

}  // namespace marginal

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/measures/discrete.ipp>
#endif
