#pragma once

#include <bquad/core/shared.hpp>
#include <bquad/sampling/draw.hpp>
#include <vector>

namespace bquad {
namespace detail {

struct CheapestSampler;  // to use the default sampler, include <bquad/sampling/cheapest.hpp>

using SamplerRule = Closure<std::vector<Draw>(const SamplingTask&)>;

/// It refers to the sampler.
template <class Sampler>
SamplerRule sampler_rule(const Sampler& sampler) {
  return [&sampler](const SamplingTask& task) { return sampler.draws(task); };
}

std::vector<Draw> checked_draws(const SamplerRule& sampler, const AnyKernel& kernel,
                                const Points& x, Index count, const SampleOptions& options);

Index sampling_dimension(const Points& x);

}  // namespace detail

/// `count` independent draws of y ~ N(0, K + noise) at the rows of x, where K is the kernel matrix.
/// They share their set-up, so this is cheaper than calling `sample` for each.
///
/// Throws `std::invalid_argument` if x is empty or not finite, `count` is below 1 or an option is
/// out of range, `Unsupported` if the sampler cannot serve the kernel, and `OverBudget` if memory
/// is short.
template <Kernel K, class Sampler = detail::CheapestSampler>
std::vector<Draw> sample_many(const K& kernel, const detail::Points& x, Index count,
                              const SampleOptions& options = {}, const Sampler& sampler = {}) {
  Sampler::template check<detail::CheckedAs<K>>();
  return detail::checked_draws(
      detail::sampler_rule(sampler),
      detail::AnyKernel::with<Sampler::needs>(kernel, detail::sampling_dimension(x)), x, count,
      options);
}

/// One draw, as `sample_many` makes them. The sampler may be `Cholesky`, `Nufft`,
/// `PreconditionedCiq`, `Ciq` or `Rff`. With none given, the cheapest that meets the total
/// variation runs.
template <Kernel K, class Sampler = detail::CheapestSampler>
Draw sample(const K& kernel, const detail::Points& x, const SampleOptions& options = {},
            const Sampler& sampler = {}) {
  return std::move(sample_many(kernel, x, 1, options, sampler).front());
}

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/sampling/sample.ipp>
#endif
