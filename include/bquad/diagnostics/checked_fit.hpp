#pragma once

// The steps that every model shares: check the data, solve, warn, and restore the user's units.

#include <bquad/core/function_ref.hpp>
#include <bquad/measures/any_measure.hpp>
#include <bquad/models/solution.hpp>

namespace bquad::detail {

using Conditioning =
    FunctionRef<Solution(const AnyKernel&, const Observations&, const ConditionOptions&)>;
using FitOfKernel = FunctionRef<Solution(const AnyKernel&, const Observations&,
                                         const Vector& spreads, const FitOptions&)>;

Solution condition_model(const Conditioning& condition, const AnyKernel& kernel,
                         const AnyMeasure& measure, const Points& x, const ConstBlock& y,
                         const ConditionOptions& options);

Solution fit_model(const FitOfKernel& fit, const AnyKernel& kernel, const AnyMeasure& measure,
                   const Points& x, const ConstBlock& y, const FitOptions& options);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/diagnostics/checked_fit.ipp>
#endif
