#pragma once

#include <algorithm>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/members/kernel.hpp>
#include <bquad/ensemble/members/levels/refits.hpp>
#include <bquad/ensemble/search/selection.hpp>
#include <bquad/models/solution.hpp>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

namespace bquad::detail {

BQUAD_INLINE double refit_ratio(const Hypothesis& hypothesis, const Observations& mapped,
                                const FitOptions& options,
                                FunctionRef<Vector(const Hypothesis&)> errors_of) {
  const Index rows = mapped.size();
  if (hypothesis.kernel() == nullptr || rows < tuning::refit_folds || rows > first_stage_size ||
      rows >= advised_rows(mapped.x.cols())) {
    return 1;
  }
  const Vector own = errors_of(hypothesis);
  Vector errors = own;
  for (Index fold = 0; fold < tuning::refit_folds; ++fold) {
    std::vector<Index> kept;
    std::vector<Index> left_out;
    for (Index row = 0; row < rows; ++row) {
      (row % tuning::refit_folds == fold ? left_out : kept).push_back(row);
    }
    View view = *view_of(mapped.rows(kept), *hypothesis.map);
    view.categorical_axes.clear();  // the kernel has them already
    Selection selection(options, rows);
    selection.start_family(shared_new<const View>(std::move(view)), {hypothesis.kernel()->kernel});
    if (!selection.candidates().empty()) {
      errors(left_out) = errors_of({hypothesis.map, hypothesis.warp,
                                    kernel_prior(selection.candidates().front().found)})(left_out);
    }
  }
  return std::max(errors.norm() / (own.norm() + epsilon), 1.0);
}

BQUAD_INLINE Answer widened(Answer answer, double ratio) {
  Member member = *answer.member;
  member.hypothesis.optimism = ratio;
  answer.member = shared_new<const Member>(std::move(member));
  answer.estimate.sd = std::sqrt(
      square(ratio) * std::max(square(answer.estimate.sd) - answer.guard, 0.0) + answer.guard);
  return answer;
}

}  // namespace bquad::detail
