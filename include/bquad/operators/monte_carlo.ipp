#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/sobol.hpp>
#include <bquad/operators/monte_carlo.hpp>
#include <bquad/operators/point_sums.hpp>
#include <cmath>
#include <memory>

namespace bquad {
namespace detail {

inline constexpr Index fewest_replicates = 16;

/// Five standard errors at the worst of some probes, which covers z anywhere and Z, plus the bias
/// that each replicate's pairs of a point with itself give Z.
inline double sampling_error(const PointSums& sums) {
  const auto replicates = static_cast<double>(sums.shares().size());
  const WeightedPoints& first = sums.sets().front();
  const Categorical choice(first.weights);
  std::vector<Index> rows;
  for (int probe = 0; probe < 32; ++probe) {
    double level = (probe + 0.5) / 32;
    rows.push_back(choice.pick(level));
  }
  // Sobol points do worst in the tails.
  for (Index axis = 0; axis < std::min(first.points.cols(), Index{8}); ++axis) {
    first.points.col(axis).minCoeff(&rows.emplace_back());
    first.points.col(axis).maxCoeff(&rows.emplace_back());
  }
  Matrix z = sums.each_at(select_rows(first.points, rows));
  const Vector mean = z.rowwise().mean();
  z.colwise() -= mean;
  const double variance = z.rowwise().squaredNorm().maxCoeff() / (replicates - 1);
  return 5 * std::sqrt(variance / replicates) + 2 * sums.self_pair_bias();
}

BQUAD_INLINE std::vector<WeightedPoints> replicate_sets(const AnyMeasure& measure,
                                                        const SamplingScheme& scheme,
                                                        const SamplingOptions& options) {
  require_at_least("samples", options.samples, fewest_replicates);
  require_memory("the sample set",
                 static_cast<double>(options.samples) * static_cast<double>(measure.dimension + 1),
                 options.memory_budget, "use fewer samples");
  const Index replicates =
      std::max(fewest_replicates, ceil_div(options.samples, largest_point_set));
  std::vector<WeightedPoints> sets(replicates);

  parallel_for(
      replicates, measure.is_safe_in_threads() ? 64 * static_cast<double>(options.samples) : 0,
      [&](Index r) {
        sets[r] = scheme.points(measure, (options.samples + r) / replicates, options.seed, r);
      });
  return sets;
}

inline KernelMeans replicated_means(const AnyKernel& kernel, const AnyMeasure& measure,
                                    const SamplingScheme& scheme, const SamplingOptions& options) {
  std::vector<WeightedPoints> sets = replicate_sets(measure, scheme, options);
  const Index count = std::ssize(sets);
  const auto replicates = static_cast<double>(count);
  const auto sums = std::make_shared<const PointSums>(
      kernel, std::move(sets), Vector::Constant(count, 1 / replicates), options.execution);
  KernelMeans means = point_sum_means(scheme.method, sums, replicate_spread_weight(count));
  means.error =
      Lazy<double>([sums, rounding = means.error()] { return sampling_error(*sums) + rounding; });
  return means;
}

BQUAD_INLINE KernelMeans sampled_means(const AnyKernel& kernel, const AnyMeasure& measure,
                                       const SamplingScheme& scheme, SamplingOptions options) {
  const Accuracy accuracy = accuracy_for(options.tolerance, default_tolerance);
  const double most = std::min(static_cast<double>(options.memory_budget) / sizeof(double) /
                                   static_cast<double>(measure.dimension + 1),
                               0x1p25);
  while (true) {
    KernelMeans means = replicated_means(kernel, measure, scheme, options);
    const double room = most / static_cast<double>(options.samples);
    // Past its largest size a replicate stops growing, and only their number does.
    const double rate =
        options.samples < fewest_replicates * largest_point_set ? scheme.best_rate : 0.5;
    if (!accuracy.demanded || means.relative_error() <= accuracy.tolerance || room < 4 ||
        means.relative_error() * std::pow(room, -rate) > accuracy.tolerance) {
      return means;
    }
    options.samples *= 4;
  }
}

}  // namespace detail

BQUAD_INLINE detail::KernelMeans MonteCarlo::means(const detail::AnyKernel& kernel,
                                                   const detail::AnyMeasure& measure,
                                                   double aim) const {
  detail::require<Unsupported>(
      static_cast<bool>(measure.sample),
      "MonteCarlo needs a measure that can be sampled; use Fft or Automatic");
  return detail::delivered(detail::sampled_means(kernel, measure, detail::random_scheme, options_),
                           detail::accuracy_for(options_.tolerance, aim));
}

BQUAD_INLINE detail::KernelMeans QuasiMonteCarlo::means(const detail::AnyKernel& kernel,
                                                        const detail::AnyMeasure& measure,
                                                        double aim) const {
  detail::require<Unsupported>(
      measure.from_unit_cube && measure.dimension <= detail::max_sobol_dimension,
      "QuasiMonteCarlo needs a map from the unit cube, in at most ", detail::max_sobol_dimension,
      " dimensions; use MonteCarlo");
  return detail::delivered(detail::sampled_means(kernel, measure, detail::sobol_scheme, options_),
                           detail::accuracy_for(options_.tolerance, aim));
}

}  // namespace bquad
