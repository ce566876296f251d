#pragma once

#include <bquad/sampling/sample.hpp>

namespace bquad {

/// Test data for quadrature: values of a process, and the integral of the same process.
struct DrawWithIntegral : Draw {
  double integral = 0;
};

/// The values and the integral are jointly normal, so the integral is drawn from its posterior
/// given the values. That takes one exact solve, which all the draws share.
template <Kernel K, Measure M, class Sampler = detail::CheapestSampler>
std::vector<DrawWithIntegral> sample_with_integral(const K& kernel, const M& measure,
                                                   const detail::Points& x, Index count,
                                                   const SampleOptions& options = {},
                                                   const Sampler& sampler = {}) {
  const detail::AnyMeasure erased = detail::erase_measure(measure);
  const detail::Solution rule = detail::condition_exact(
      detail::AnyKernel(kernel, erased.dimension),
      detail::means_rule<K>(Automatic(), measure, erased),
      detail::checked_observations(x, Vector::Zero(x.rows()),
                                   options.noise_variance.given() ? options.noise_variance : 0,
                                   erased.dimension),
      {.memory_budget = options.memory_budget, .progress = options.progress});
  std::vector<DrawWithIntegral> results;
  for (Draw& draw : sample_many(kernel, x, count, options, sampler)) {
    const double surprise =
        detail::random_for(options.seed, detail::Stream::integral, std::ssize(results)).normal();
    const double integral = detail::times_mass(
        rule.weights.dot(draw.y) + rule.estimate.model_sd * surprise, erased.mass);
    detail::warn_all(draw.warnings, rule.estimate.warnings);
    results.push_back({std::move(draw), integral});
  }
  return results;
}

}  // namespace bquad
