#pragma once

#include <bquad/models/exact.hpp>
#include <bquad/models/model.hpp>

namespace bquad::detail {

BQUAD_INLINE Model exact_model(const MeansRule& rule) {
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
