#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/search/selection.hpp>
#include <bquad/ensemble/settings.hpp>
#include <bquad/kernels/erased/unordered.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/models/low_rank/equispaced.hpp>
#include <bquad/models/low_rank/nystrom.hpp>
#include <bquad/models/low_rank/sparse_spectrum.hpp>
#include <bquad/models/low_rank/toeplitz.hpp>
#include <bquad/numerics/pchip.hpp>
#include <bquad/operators/analytic.hpp>
#include <bquad/operators/fft.hpp>
#include <bquad/operators/monte_carlo.hpp>
#include <bquad/operators/sample_sums.hpp>
#include <bquad/operators/separable.hpp>
#include <bquad/operators/wrapped.hpp>
#include <cmath>
#include <memory>

namespace bquad::detail {

/// The options, with each lengthscale that is far longer than its input's spread held shorter.
inline FitOptions with_lengths_capped(FitOptions options, const AnyKernel& kernel,
                                      const Vector& spreads) {
  for (const Parameter& parameter : kernel.parameters()) {
    const double longest = tuning::longest_series_length * spreads[parameter.axis];
    if (parameter.role == Parameter::Role::length && parameter.value > longest) {
      options.fixed_lengthscales.emplace(parameter.axis, longest);
    }
  }
  return options;
}

/// Null where it would be too large, or slow.
inline std::shared_ptr<const Basis> quick_equispaced_basis(const AnyMeasure& measure,
                                                           const MeansRule& rule,
                                                           const BasisRequest& request) {
  if (!SeriesPlanner::serves(request.kernel)) {
    return nullptr;
  }
  try {
    auto basis = equispaced_basis({}, measure, rule, request, 4 * most_direct_modes);
    const bool quick =
        basis->size() <= 2 * most_direct_modes ||
        request.ridge + basis->tail > tuning::least_iterative_noise * request.kernel.variance();
    return quick ? basis : nullptr;
  } catch (const OverBudget&) {
    return nullptr;
  }
}

BQUAD_INLINE Settings::Settings(const IntegrateOptions& options, const Ingredients& ingredients)
    : fit{.noise_variance = options.noise_variance,
          .fixed_lengthscales = options.fixed_lengthscales,
          .seed = options.seed,
          .memory_budget = options.memory_budget,
          .progress = shared_among_threads(options.progress),
          .execution = options.execution},
      model(options.model),
      input_names(options.input_names),
      failed_points(options.failed_points),
      gradients(options.gradients),
      bounds(options.bounds),
      use(ingredients) {
  require(bounds.lower < bounds.upper, "bounds are ", bounds.lower, " to ", bounds.upper,
          ", but the first must be less than the second");
  require(!model.learn_frequencies || model.method == Method::sparse_spectrum,
          "learn_frequencies is set, but only Method::sparse_spectrum has frequencies");
  require(!model.rank || model.method == Method::sparse_spectrum || model.method == Method::nystrom,
          "rank is set, but only Method::sparse_spectrum and Method::nystrom have one");
  if (model.method == Method::nystrom || model.method == Method::equispaced) {
    require_host(fit.execution, "that method");
  }
  if (model.method != Method::automatic) {
    use.polynomial = use.tones = false;
  }
}

BQUAD_INLINE void Settings::require_within_bounds(const ConstBlock& values, Index first_row) const {
  for (Index column = 0; column < values.cols(); ++column) {
    for (Index row = 0; row < values.rows(); ++row) {
      if (const double value = values(row, column); value < bounds.lower || value > bounds.upper) {
        fail("y is ", value, " in row ", first_row + row, ", but must be within the bounds, ",
             bounds.lower, " to ", bounds.upper);
      }
    }
  }
}

BQUAD_INLINE bool Settings::is_low_rank() const {
  return model.method == Method::sparse_spectrum || model.method == Method::nystrom ||
         model.method == Method::equispaced;
}

BQUAD_INLINE AnyKernel Settings::chosen_kernel(const AnyMeasure& measure) const {
  return with_categories(model.kernel.value().erased(measure.dimension),
                         measure.categorical_axes());
}

BQUAD_INLINE MeansRule Settings::rule(const AnyMeasure& measure) const {
  const SamplingOptions sampling{
      .tolerance = model.tolerance, .seed = fit.seed, .memory_budget = fit.memory_budget};
  const FftOptions fft{.tolerance = model.tolerance, .memory_budget = fit.memory_budget};
  switch (model.method) {
    case Method::analytic:
      return unwrapping_rule(AnalyticOrSums(), measure);
    case Method::separable:
      return unwrapping_rule(Separable({model.tolerance}), measure);
    case Method::fft:
      return means_rule(Fft<>(fft), measure);
    case Method::fft_pchip:
      return means_rule(Fft<Pchip>(fft), measure);
    case Method::monte_carlo:
      return means_rule(MonteCarlo(sampling), measure);
    case Method::quasi_monte_carlo:
      return means_rule(QuasiMonteCarlo(sampling), measure);
    default:
      return means_rule(Automatic({model.tolerance, fit.seed,
                                   measure.region && !model.tolerance
                                       ? std::min(fit.memory_budget, tuning::region_grid_budget)
                                       : fit.memory_budget}),
                        measure);
  }
}

BQUAD_INLINE FeatureRule Settings::feature_means_rule(const AnyMeasure& measure) const {
  return feature_rule(Automatic({.seed = fit.seed, .memory_budget = fit.memory_budget}), measure);
}

BQUAD_INLINE LowRankRecipe Settings::low_rank_recipe(const AnyMeasure& measure, double rows,
                                                     bool anywhere) const {
  const MeansRule means = rule(measure);
  switch (model.method) {
    case Method::sparse_spectrum:
      return SparseSpectrumRecipe({model.rank.value_or(SparseSpectrumOptions().frequencies),
                                   model.learn_frequencies, fit.seed, fit.execution},
                                  measure, feature_means_rule(measure),
                                  means_rule(Automatic(), measure));
    case Method::nystrom:
      return nystrom_recipe({model.rank.value_or(NystromOptions().rank)}, measure, means);
    case Method::equispaced:
      return equispaced_recipe({model.tolerance}, measure, means);
    default:
      break;
  }
  const auto rank = static_cast<Index>(std::clamp(std::sqrt(tuning::low_rank_work / rows),
                                                  tuning::least_rank, tuning::greatest_rank));
  return ExactFitRecipe{
      [=](const BasisRequest& request) {
        auto basis = anywhere ? nullptr : quick_equispaced_basis(measure, means, request);
        if (basis && basis->least_variance() <= request.ridge / rows) {
          return basis;
        }
        const auto other = nystrom_basis({.rank = rank}, measure, means, request);
        return basis && basis->least_variance() < tuning::worthwhile_gain * other->least_variance()
                   ? basis
                   : other;
      },
      means};
}

BQUAD_INLINE LearnedBasis Settings::learn_basis(const AnyMeasure& measure,
                                                const Observations& sample, const Box& bounds,
                                                double rows) const {
  const LowRankRecipe recipe = low_rank_recipe(measure, rows);
  const Vector spreads = axis_spreads(sample.x, typical_points(measure, coverage_probes));
  BasisRequest request{{}, &sample, bounds, 0, fit.memory_budget, fit.progress};
  if (model.kernel) {
    request.kernel = chosen_kernel(measure);
    return recipe.learn(request, spreads, fit);
  }
  const Hyperparameters found = most_likely_kernel(sample, measure, spreads, fit);
  request.kernel = found.kernel;
  if (!recipe.faithful_to_kernel) {
    return recipe.learn(request, spreads, fit);
  }
  LearnedBasis learned = basis_for(found, request, fit.seed, recipe.basis);
  if (model.method != Method::equispaced || learned.basis->tail <= learned.ridge) {
    return learned;
  }
  // A nearly flat kernel has a huge amplitude, which magnifies what its series leaves out.
  LearnedBasis shorter = basis_for(
      most_likely_kernel(sample, measure, spreads, with_lengths_capped(fit, found.kernel, spreads)),
      request, fit.seed, recipe.basis);
  const auto noise_of = [](const LearnedBasis& each) {
    return each.amplitude * (each.ridge + each.basis->tail);
  };
  return std::move(noise_of(shorter) < noise_of(learned) ? shorter : learned);
}

}  // namespace bquad::detail
