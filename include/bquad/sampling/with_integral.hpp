#pragma once

#include <bquad/operators/automatic.hpp>
#include <bquad/sampling/cheapest.hpp>
#include <vector>

namespace bquad {

/// Test data for quadrature: values of a process, and the integral of the same process.
struct DrawWithIntegral : Draw {
  /// The integral, over the measure, of the noise-free function behind `y`.
  double integral = 0;
};

namespace detail {

std::vector<DrawWithIntegral> draws_with_integral(const SamplerRule& sampler,
                                                  const AnyKernel& kernel,
                                                  const AnyMeasure& measure, const Points& x,
                                                  Index count, const SampleOptions& options);

}  // namespace detail

/// As `sample_many`, with each draw's integral over `measure`. The values and the integral are
/// jointly normal, so the integral is drawn from its posterior given the values. That takes one
/// exact solve, of n^2 memory whatever the sampler, which all the draws share.
template <Kernel K, Measure M, class Sampler = detail::CheapestSampler>
std::vector<DrawWithIntegral> sample_with_integral(const K& kernel, const M& measure,
                                                   const detail::Points& x, Index count,
                                                   const SampleOptions& options = {},
                                                   const Sampler& sampler = {}) {
  Automatic::check<detail::CheckedAs<K>, M>();
  Sampler::template check<detail::CheckedAs<K>>();
  const detail::AnyMeasure erased = detail::erase_measure(measure);
  return detail::draws_with_integral(detail::sampler_rule(sampler), {kernel, erased.dimension},
                                     erased, x, count, options);
}

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/sampling/with_integral.ipp>
#endif
