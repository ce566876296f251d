#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/measures/gaussian.hpp>
#include <bquad/numerics/algebra/cholesky.hpp>
#include <bquad/numerics/categorical.hpp>
#include <bquad/numerics/rules/sobol.hpp>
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
  const WeightedPoints& first = sums.first_set();
  const Categorical choice(first.weights);
  std::vector<Index> rows;
  for (int probe = 0; probe < 32; ++probe) {
    double level = (probe + 0.5) / 32;
    rows.push_back(choice.pick(level));
  }
  // Sobol points do worst in the tails.
  for (Index axis = 0; axis < std::min(first.points.cols(), Index{8}); ++axis) {
    const double* const column = column_of(first.points, axis);
    rows.push_back(std::min_element(column, column + first.points.rows()) - column);
    rows.push_back(std::max_element(column, column + first.points.rows()) - column);
  }
  const Matrix z = sums.each_at(select_rows(first.points, rows));
  const Matrix deviations = less_row_means(z);
  const double variance = row_products(deviations, deviations).maxCoeff() / (replicates - 1);
  return 5 * std::sqrt(variance / replicates) + 2 * sums.self_pair_bias();
}

inline std::vector<Index> replicate_sizes(const AnyMeasure& measure,
                                          const SamplingOptions& options) {
  require_at_least("samples", options.samples, fewest_replicates);
  require_memory("the sample set",
                 static_cast<double>(options.samples) * static_cast<double>(measure.dimension + 1),
                 options.memory_budget, "", {Remedy::fewer_samples});
  std::vector<Index> sizes(
      std::max(fewest_replicates, ceil_div(options.samples, largest_point_set)));
  for (Index r = 0; r < std::ssize(sizes); ++r) {
    sizes[r] = (options.samples + r) / std::ssize(sizes);
  }
  return sizes;
}

BQUAD_INLINE std::vector<WeightedPoints> replicate_sets(const AnyMeasure& measure,
                                                        const SamplingScheme& scheme,
                                                        const SamplingOptions& options) {
  const std::vector<Index> sizes = replicate_sizes(measure, options);
  std::vector<WeightedPoints> sets(sizes.size());
  parallel_for(std::ssize(sizes),
               measure.is_safe_in_threads() ? 64 * static_cast<double>(options.samples) : 0,
               [&](Index r) { sets[r] = scheme.points(measure, sizes[r], options.seed, r); });
  return sets;
}

/// With no sets yet; or nothing, unless the measure is Gaussian or has uniform and normal
/// marginals.
inline std::optional<RandomSets> law_for_device(const AnyMeasure& measure) {
  const Index dimension = measure.dimension;
  if (measure.gaussian) {
    return RandomSets{measure.gaussian->mean(),
                      CholeskyFactor(measure.gaussian->covariance()).lower(),
                      Vector::Ones(dimension)};
  }
  RandomSets sets{Vector(dimension), Matrix::Zero(dimension, dimension), Vector(dimension)};
  for (Index axis = 0; axis < dimension; ++axis) {
    if (!measure.factors() || !local_law(measure.marginals[axis]).has_closed_forms()) {
      return std::nullopt;
    }
    const LocalLaw& law = local_law(measure.marginals[axis]);
    sets.centre[axis] = measure.marginals[axis].quantile(0.5);
    sets.factor(axis, axis) = law.scale;
    sets.is_normal[axis] = law.family == LocalLaw::Family::normal ? 1 : 0;
  }
  return sets;
}

inline std::shared_ptr<const PointSums> replicated_sums(const AnyKernel& kernel,
                                                        const AnyMeasure& measure,
                                                        const SamplingScheme& scheme,
                                                        const SamplingOptions& options) {
  const std::vector<Index> sizes = replicate_sizes(measure, options);
  const Vector shares = Vector::Constant(std::ssize(sizes), 1 / static_cast<double>(sizes.size()));
  const Device* device = options.execution.device();
  std::optional<RandomSets> sets =
      device != nullptr && scheme.points == random_points ? law_for_device(measure) : std::nullopt;
  if (!sets) {
    return shared_new<const PointSums>(kernel, replicate_sets(measure, scheme, options), shares,
                                       options.execution);
  }
  sets->sizes = sizes;
  for (Index r = 0; r < shares.size(); ++r) {
    sets->states.push_back(random_for(options.seed, Stream::monte_carlo, r).state());
  }
  return shared_new<const PointSums>(kernel, device->random_set_sums(kernel, std::move(*sets)),
                                     random_points(measure, sizes[0], options.seed, 0), shares);
}

inline KernelMeans replicated_means(const AnyKernel& kernel, const AnyMeasure& measure,
                                    const SamplingScheme& scheme, const SamplingOptions& options) {
  const std::shared_ptr<const PointSums> sums = replicated_sums(kernel, measure, scheme, options);
  KernelMeans means =
      point_sum_means(scheme.method, sums, replicate_spread_weight(sums->shares().size()));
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
  detail::require<Unsupported>(static_cast<bool>(measure.sample), {Remedy::fft, Remedy::automatic},
                               "MonteCarlo needs a measure that can be sampled");
  return detail::delivered(detail::sampled_means(kernel, measure, detail::random_scheme, options_),
                           detail::accuracy_for(options_.tolerance, aim));
}

BQUAD_INLINE detail::KernelMeans QuasiMonteCarlo::means(const detail::AnyKernel& kernel,
                                                        const detail::AnyMeasure& measure,
                                                        double aim) const {
  detail::require<Unsupported>(
      measure.from_unit_cube && measure.dimension <= detail::max_sobol_dimension,
      {Remedy::monte_carlo}, "QuasiMonteCarlo needs a map from the unit cube, in at most ",
      detail::max_sobol_dimension, " dimensions");
  return detail::delivered(detail::sampled_means(kernel, measure, detail::sobol_scheme, options_),
                           detail::accuracy_for(options_.tolerance, aim));
}

}  // namespace bquad
