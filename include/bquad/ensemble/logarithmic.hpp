#pragma once

// A function is often a product of its inputs' effects, and then its logarithm is far simpler than
// it is. The default model tries that too.

#include <bquad/ensemble/selection.hpp>
#include <bquad/models/solution.hpp>
#include <memory>
#include <optional>

namespace bquad::detail {

/// The best model of the values themselves.
struct Leader {
  std::shared_ptr<const View> view;
  Solution solution;  // in the view's coordinates
};

/// How much more likely the logarithm must be than the values, to be worth its extra parameter.
inline constexpr double required_lead = temperature;

/// Nothing, unless it is clearly the more likely. `smooth_loss` is the least of a smooth kernel on
/// the first subset. The solution's loss is comparable with the leader's.
std::optional<Solution> logarithmic_solution(const Leader& leader, double smooth_loss,
                                             const FitOptions& options);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/logarithmic.ipp>
#endif
