#pragma once

// What the rows cannot show about an input's tails.

#include <bquad/core/function_ref.hpp>
#include <bquad/measures/any_measure.hpp>
#include <bquad/models/estimate.hpp>

namespace bquad::detail {

/// Beyond the last row, a model's error has one sign over the whole tail, and no held-out row can
/// test it. This is the variance that such errors give the integral, summed over the tails.
double tail_variance(const Matrix& x, const AnyMeasure& measure,
                     FunctionRef<Prediction(const Points&)> predict);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/guards/tails.ipp>
#endif
