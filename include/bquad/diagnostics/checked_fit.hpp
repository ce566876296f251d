#pragma once

// The steps that every model shares: check the data, solve, warn, and restore the user's units.

#include <bquad/models/model.hpp>
#include <functional>

namespace bquad::detail {

Solution finished(Solution solution, const Observations& data, const AnyMeasure& measure,
                  const Matrix& probes);

Solution condition_model(const Model& model, const AnyKernel& kernel, const AnyMeasure& measure,
                         const Points& x, const ConstBlock& y, const ConditionOptions& options);

/// `solve` is given standardised observations that are not constant, and the spread of each axis.
Solution fit_with(const std::function<Solution(const Observations&, const Vector&)>& solve,
                  const AnyKernel& kernel, const AnyMeasure& measure, const Points& x,
                  const ConstBlock& y, const FitOptions& options);

Solution fit_model(const Model& model, const AnyKernel& kernel, const AnyMeasure& measure,
                   const Points& x, const ConstBlock& y, const FitOptions& options);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/diagnostics/checked_fit.ipp>
#endif
