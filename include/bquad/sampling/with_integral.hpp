#pragma once

#include <bquad/sampling/sample.hpp>

namespace bquad {

/// Test data for quadrature: values of a process, and the integral of the same process.
struct DrawWithIntegral : Draw {
  double integral = 0;
};

namespace detail {

inline std::vector<DrawWithIntegral> draws_with_integral(const SamplerRule& sampler,
                                                         const AnyKernel& kernel,
                                                         const AnyMeasure& measure, const Points& x,
                                                         Index count,
                                                         const SampleOptions& options) {
  const Solution rule = condition_exact(
      kernel, means_rule(Automatic(), measure),
      checked_observations(x, Vector::Zero(x.rows()),
                           options.noise_variance.given() ? options.noise_variance : 0,
                           measure.dimension),
      {.memory_budget = options.memory_budget, .progress = options.progress});
  std::vector<DrawWithIntegral> results;
  for (Draw& draw : checked_draws(sampler, kernel, x, count, options)) {
    const double surprise =
        random_for(options.seed, Stream::integral, std::ssize(results)).normal();
    const double integral =
        times_mass(rule.weights.dot(draw.y) + rule.estimate.model_sd * surprise, measure.mass);
    warn_all(draw.warnings, rule.estimate.warnings);
    results.push_back({std::move(draw), integral});
  }
  return results;
}

}  // namespace detail

/// The values and the integral are jointly normal, so the integral is drawn from its posterior
/// given the values. That takes one exact solve, which all the draws share.
template <Kernel K, Measure M, class Sampler = detail::CheapestSampler>
std::vector<DrawWithIntegral> sample_with_integral(const K& kernel, const M& measure,
                                                   const detail::Points& x, Index count,
                                                   const SampleOptions& options = {},
                                                   const Sampler& sampler = {}) {
  Automatic::check<K, M>();
  Sampler::template check<K>();
  const detail::AnyMeasure erased = detail::erase_measure(measure);
  return detail::draws_with_integral(detail::sampler_rule(sampler), {kernel, erased.dimension},
                                     erased, x, count, options);
}

}  // namespace bquad
