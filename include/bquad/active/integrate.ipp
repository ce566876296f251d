#pragma once

#include <algorithm>
#include <bquad/active/constants.hpp>
#include <bquad/active/integral/choice.hpp>
#include <bquad/active/integrate.hpp>
#include <bquad/active/planner.hpp>
#include <bquad/active/run.hpp>

namespace bquad::detail {

BQUAD_INLINE ActiveEstimate integrate_actively(const Function& f, const AnyMeasure& measure,
                                               const ActiveOptions& options) {
  Schedule schedule(options, measure.dimension, 2 * (measure.dimension + 1));
  schedule.batch = [first = first_design_size(measure.dimension)](Index runs) {
    return std::max(first - runs, runs / planning::integral_refit_growth);
  };
  Planner planner(measure, {.seed = options.seed});
  return run_planner(planner, f, options, schedule, [&] {
    return ActiveEstimate{planner.estimate(), {}};
  });
}

}  // namespace bquad::detail
