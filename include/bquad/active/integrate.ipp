#pragma once

#include <algorithm>
#include <bquad/active/integrate.hpp>
#include <bquad/active/planner.hpp>
#include <bquad/active/run.hpp>

namespace bquad::detail {

BQUAD_INLINE ActiveEstimate integrate_actively(const Function& f, const AnyMeasure& measure,
                                               const ActiveOptions& options) {
  Run run(f, options, measure.dimension, {.fewest = 2 * (measure.dimension + 1)});
  return run.guarded([&] {
    Planner planner(measure, {.seed = options.seed});
    const Index first = first_design_size(measure.dimension);
    // The model is refitted each time the points have grown by a quarter.
    run.follow(
        planner, [&] { return std::max(first - run.size(), run.size() / 4); },
        [&] {
          if (run.size() >= first) {
            run.check_tolerance(planner.estimate());
          }
        });
    return planner.estimate();
  });
}

}  // namespace bquad::detail
