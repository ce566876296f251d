#pragma once

#include <algorithm>
#include <bquad/active/integrate.hpp>
#include <bquad/active/planner.hpp>
#include <bquad/active/run.hpp>

namespace bquad::detail {

BQUAD_INLINE ActiveEstimate integrate_actively(const Function& f, const AnyMeasure& measure,
                                               const ActiveOptions& options) {
  Run run(f, options, measure.dimension, 2 * (measure.dimension + 1), false);
  return run.guarded([&] {
    Planner planner(measure, {.seed = options.seed});
    Index told = 0;
    while (true) {
      if (run.size() > told) {
        planner.tell(run.record().x.bottomRows(run.size() - told),
                     run.record().y.tail(run.size() - told));
        told = run.size();
        if (run.has_tolerance() && told >= first_design_size(measure.dimension)) {
          run.check_tolerance(planner.estimate());
        }
      }
      if (run.remaining() == 0) {
        return planner.estimate();
      }
      // The model is refitted each time the points have grown by a quarter.
      const Index batch = std::max(first_design_size(measure.dimension) - told, told / 4);
      run.evaluate([&] { return planner.ask(std::min(batch, run.remaining())); });
    }
  });
}

}  // namespace bquad::detail
