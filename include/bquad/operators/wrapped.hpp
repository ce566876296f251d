#pragma once

// The means of the default model's kernels that hold another: `Unordered` and `Screened`.

#include <bquad/core/shared.hpp>
#include <bquad/operators/embedding.hpp>
#include <optional>

namespace bquad::detail {

using PartialRule = Closure<std::optional<KernelMeans>(const AnyKernel&, const AnyMeasure&)>;

/// `rule` is given the kernel within, if the inputs are independent, and otherwise the whole.
std::optional<KernelMeans> unwrapped_means(const AnyKernel& kernel, const AnyMeasure& measure,
                                           const PartialRule& rule);

/// As `means_rule`, for an operator that needs to see the kernel within.
template <BuiltInOperator O>
MeansRule unwrapping_rule(const O& op, const AnyMeasure& measure) {
  return [op, measure](const AnyKernel& kernel, double aim) {
    return *unwrapped_means(kernel, measure, [&](const AnyKernel& within, const AnyMeasure& part) {
      return op.means(within, part, aim);
    });
  };
}

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/operators/wrapped.ipp>
#endif
