#pragma once

#include <bquad/models/exact.hpp>

namespace bquad::detail {

/// A way to turn observations into a solution, for a measure that it already knows.
struct Model {
  std::function<Solution(const AnyKernel&, const Observations&, const ConditionOptions&)> condition;
  std::function<Solution(const AnyKernel&, const Observations&, const Vector& spreads,
                         const FitOptions&)>
      fit;
};

inline Model exact_model(const MeansRule& rule) {
  return {
      [rule](const AnyKernel& kernel, const Observations& data, const ConditionOptions& options) {
        return condition_exact(kernel, rule, data, options);
      },
      [rule](const AnyKernel& kernel, const Observations& data, const Vector& spreads,
             const FitOptions& options) {
        return fit_exact(kernel, rule, data, spreads, options);
      }};
}

}  // namespace bquad::detail
