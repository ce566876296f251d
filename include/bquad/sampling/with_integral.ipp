#pragma once

#include <bquad/models/exact.hpp>
#include <bquad/sampling/with_integral.hpp>

namespace bquad::detail {

BQUAD_INLINE std::vector<DrawWithIntegral> draws_with_integral(const SamplerRule& sampler,
                                                               const AnyKernel& kernel,
                                                               const AnyMeasure& measure,
                                                               const Points& x, Index count,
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

}  // namespace bquad::detail
