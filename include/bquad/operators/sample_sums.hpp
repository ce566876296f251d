#pragma once

// Kernel means over `Samples`. They stand apart from `Analytic` since a long sum goes by FFT.

#include <bquad/measures/samples.hpp>
#include <bquad/operators/analytic.hpp>

namespace bquad::detail {

/// Exact for `Samples`. The estimator takes a long chain as interleaved parts, which leaves the
/// mean exact, bounds the variance from above, and keeps the cost linear in its length.
KernelMeans sample_means(const AnyKernel& kernel, const Samples& samples);

/// `Analytic` for a measure that may be `Samples`.
struct AnalyticOrSums {
  static constexpr Needs needs = needs_spectrum;

  explicit AnalyticOrSums(const Analytic& /*op*/ = {}) {}
  [[nodiscard]] static KernelMeans means(const AnyKernel& kernel, const AnyMeasure& measure,
                                         double aim);
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/operators/sample_sums.ipp>
#endif
