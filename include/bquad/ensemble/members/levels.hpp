#pragma once

// Each level has the default's own members, and more that correct a cheaper level. The usual rule
// weights them all, so a cheaper level that tells nothing costs next to nothing.

#include <bquad/ensemble/ensemble.hpp>
#include <bquad/ensemble/level.hpp>
#include <memory>
#include <vector>

namespace bquad::detail {

struct FittedLevels {
  std::shared_ptr<const Ensemble> finest;
  std::vector<LevelSummary> summaries;
};

FittedLevels fit_level_ensembles(const std::vector<Level>& levels, const AnyMeasure& measure,
                                 const IntegrateOptions& options);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/levels.ipp>
#endif
