#pragma once

// `condition` and `fit` for any low-rank policy, on data held in memory.

#include <bquad/core/shared.hpp>
#include <bquad/models/low_rank/regression.hpp>
#include <bquad/models/policy.hpp>
#include <bquad/models/solution.hpp>
#include <bquad/operators/embedding.hpp>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

namespace bquad::detail {

/// A basis is chosen, and hyperparameters are sought, on at most this many points.
inline constexpr Index largest_sample = 8192;

/// What is known of the data when a basis is made.
struct BasisRequest {
  AnyKernel kernel;
  /// Some of the data; null for a stream, which is known only by its measure.
  const Observations* sample = nullptr;
  /// A box that holds all of the data, if one is known.
  std::optional<Box> bounds{};
  /// Relative to the kernel as it stands.
  double ridge = 0;
  std::size_t memory_budget = default_memory_budget;
  Progress progress{};
  double amplitude = 1;
};

/// A basis, with the amplitude and noise that a sample of the data suggests.
struct LearnedBasis {
  std::shared_ptr<const Basis> basis;
  double amplitude = 1;
  double ridge = 0;
  bool converged = true;
};

using BasisMaker = Closure<std::shared_ptr<const Basis>(const BasisRequest&)>;

/// The request's sample is standardised, and its kernel is where the search starts.
using BasisLearner =
    Closure<LearnedBasis(const BasisRequest&, const Vector& spreads, const FitOptions&)>;

/// A recipe makes a low-rank model's basis, or learns it. This is one for a basis that stands for
/// its kernel.
struct ExactFitRecipe {
  /// Whether the exact model's hyperparameters serve the basis as they are.
  static constexpr bool faithful_to_kernel = true;

  BasisMaker basis;
  /// For the true kernel's means.
  MeansRule means;

  [[nodiscard]] LearnedBasis learn(const BasisRequest& request, const Vector& spreads,
                                   const FitOptions& options) const;
};

/// A recipe that is chosen at run time.
struct LowRankRecipe {
  template <class Recipe>
  LowRankRecipe(const Recipe& recipe)
      : basis([recipe](const BasisRequest& request) { return recipe.basis(request); }),
        learn(std::bind_front(&Recipe::learn, recipe)),
        faithful_to_kernel(Recipe::faithful_to_kernel) {}

  BasisMaker basis;
  BasisLearner learn;
  bool faithful_to_kernel;
};

/// Takes hyperparameters that the exact likelihood has found on part of the sample.
LearnedBasis basis_for(const Hyperparameters& found, BasisRequest request, std::uint64_t seed,
                       const BasisMaker& make_basis);

void warn_of_jitter(Estimate& estimate, const Regression& regression, double scale);

/// Noise as a reference variance, and a precision for each row if they differ.
struct RowNoise {
  RowNoise(const Basis& basis, double amplitude, const Observations& data);

  double reference = 0;
  Vector precisions;
};

/// The first pass over the data.
std::shared_ptr<const Regression> fitted_regression(const LearnedBasis& learned,
                                                    const Observations& data,
                                                    const Progress& progress);

/// The second pass.
Solution fitted_solution(const std::shared_ptr<const Regression>& regression,
                         const LearnedBasis& learned, const Observations& data,
                         const Progress& progress);

/// What a fit adds to an estimate from a learned basis.
void finish_fit(Estimate& estimate, const LearnedBasis& learned, const Observations& sample);

Solution condition_low_rank(const BasisMaker& make_basis, const MeansRule& means,
                            const AnyKernel& kernel, const Observations& data,
                            const ConditionOptions& options);

Solution fit_low_rank(const BasisLearner& learn, const AnyKernel& kernel, Observations data,
                      const Vector& spreads, const FitOptions& options);

/// What an `Estimator` computes with, if its policy is a low-rank one.
template <class Recipe>
struct LowRankSolver {
  Recipe recipe;

  [[nodiscard]] Solution condition(const AnyKernel& kernel, const Observations& data,
                                   const ConditionOptions& options) const {
    return condition_low_rank([&](const BasisRequest& request) { return recipe.basis(request); },
                              recipe.means, kernel, data, options);
  }

  [[nodiscard]] Solution fit(const AnyKernel& kernel, const Observations& data,
                             const Vector& spreads, const FitOptions& options) const {
    return fit_low_rank(std::bind_front(&Recipe::learn, &recipe), kernel, data, spreads, options);
  }
};

/// A point near the middle of the measure, from which phases keep their digits and blocks agree.
Vector measure_centre(const AnyMeasure& measure);

void require_basis_memory(Index size, std::size_t budget);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/low_rank/model.ipp>
#endif
