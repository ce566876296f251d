#pragma once

// Each level is fitted in turn, with the help of those before it.

#include <bquad/ensemble/fitted_model.hpp>
#include <bquad/ensemble/options.hpp>
#include <vector>

namespace bquad::detail {

FittedModel fit_level_model(const std::vector<Level>& levels, const AnyMeasure& measure,
                            const IntegrateOptions& options);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/levels.ipp>
#endif
