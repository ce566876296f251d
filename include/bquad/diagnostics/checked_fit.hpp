#pragma once

// The steps that every model shares: check the data, solve, warn, and restore the user's units.

#include <bquad/models/model.hpp>

namespace bquad::detail {

Solution condition_model(const Model& model, const AnyKernel& kernel, const AnyMeasure& measure,
                         const Points& x, const ConstBlock& y, const ConditionOptions& options);

Solution fit_model(const Model& model, const AnyKernel& kernel, const AnyMeasure& measure,
                   const Points& x, const ConstBlock& y, const FitOptions& options);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/diagnostics/checked_fit.ipp>
#endif
