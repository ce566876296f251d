#pragma once

// The rows with no model at all. Where they are a fair sample of the measure, they have the last
// word on every answer.

#include <bquad/analysis/quantity.hpp>
#include <bquad/core/types.hpp>
#include <bquad/ensemble/ensemble.hpp>
#include <bquad/models/estimate.hpp>

namespace bquad::detail {

/// Whether the rows lie as independent points of the measure would, or more evenly.
bool is_fair_sample(const Ensemble& ensemble);

// Each of these returns the answer as it was, unless the values `y` of a fair sample plainly
// contradict its interval. That is then widened to hold their own answer, with a warning.

Estimate checked_integral(Estimate integral, const Ensemble& ensemble);
Quantity checked_spread(const Quantity& spread, const Vector& y);
Quantity checked_quantile(const Quantity& quantile, double probability, const Vector& y);
Quantity checked_probability(const Quantity& probability, Index rows_past, Index rows);

/// For values that keep within the bounds, under a measure of this mass.
Estimate bounded(Estimate integral, const Interval& bounds, double mass);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/output/plain_sample.ipp>
#endif
