#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/sampling/sample.hpp>

namespace bquad::detail {

BQUAD_INLINE std::vector<Draw> checked_draws(const SamplerRule& sampler, const AnyKernel& kernel,
                                             const Points& x, Index count,
                                             const SampleOptions& options) {
  require_points("x", x, kernel.dimension());
  require_memory("holding the draws",
                 2 * static_cast<double>(require_at_least("count", count, 1)) *
                     static_cast<double>(x.rows() + 16),
                 options.memory_budget, "ask for fewer at a time");
  const Vector noise =
      require_each("noise_variance", options.noise_variance.given() ? options.noise_variance : 0,
                   require_non_negative);
  const SamplingTask task{
      kernel,
      x,
      count,
      noise.minCoeff(),
      require_fraction("total_variation", options.total_variation.value_or(0.01)),
      options};
  const Vector extra_sds =
      noise.size() > 1 ? entrywise(broadcast("noise_variance", noise, x.rows()),
                                   [&](double each) { return std::sqrt(each - task.noise); })
                       : Vector();
  if (options.total_variation) {
    task.require_noise("a certificate");
  }
  std::vector<Draw> draws = sampler(task);
  for (Index i = 0; i < count; ++i) {
    Draw& draw = draws[i];
    if (extra_sds.size() > 0) {
      draw.y +=
          products_of(random_for(options.seed, Stream::noise, i).normals(x.rows()), extra_sds);
    }
    if (draw.total_variation_bound > task.total_variation) {
      warn(draw.warnings,
           advising("uncertified",
                    {text("This draw's bound on the total variation is ",
                          roughly(draw.total_variation_bound), ", not ", task.total_variation),
                     {Remedy::more_noise, Remedy::preconditioned_ciq},
                     "let the sampler choose its own sizes"}));
    }
  }
  return draws;
}

BQUAD_INLINE Index sampling_dimension(const Points& x) {
  require(x.size() > 0, "x is empty, but must hold at least one point");
  return x.cols();
}

}  // namespace bquad::detail
