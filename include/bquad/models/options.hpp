#pragma once

#include <bquad/core/numbers.hpp>
#include <bquad/kernels/execution.hpp>
#include <bquad/numerics/optimise.hpp>
#include <cstdint>
#include <map>

namespace bquad {

/// The options of `Estimator::condition`.
struct ConditionOptions {
  /// The variance of the noise in y, in its squared units: one for all points, or one for each.
  /// Zero treats the values as exact.
  Numbers noise_variance = 0;
  /// Raises the kernel matrix's eigenvalues to a thousandth of the largest, which smooths the data.
  /// It is here to reproduce a published algorithm (docs/papers.md). A low-rank policy refuses it.
  bool clip_eigenvalues = false;
  /// In bytes. The exact model holds an n x n matrix of doubles, or three if eigenvalues are
  /// clipped.
  std::size_t memory_budget = default_memory_budget;
  /// If it returns false, `Cancelled` is thrown.
  Progress progress{};
};

/// The options of `Estimator::fit`.
struct FitOptions {
  /// The variance of the noise in y, in its squared units: one for all points, or one for each. If
  /// not given, one value for all is fitted.
  Numbers noise_variance{};
  /// Lengthscales to hold fixed, in the units of the inputs, by axis: `{{0, 2.5}}` holds the first.
  /// The kernel must have a lengthscale on each axis named.
  std::map<Index, double> fixed_lengthscales{};
  /// If false, the prior mean is zero and the kernel keeps its variance, and `noise_variance` must
  /// be given.
  bool learn_mean_and_amplitude = true;
  /// `Adam` starts from the kernel as given; `Bfgs` also tries starts scaled to the data.
  Optimiser optimiser{};
  /// Picks the subsets of a large data set on which the search starts.
  std::uint64_t seed = 0;
  /// In bytes. Fitting the exact model holds two n x n matrices of doubles.
  std::size_t memory_budget = default_memory_budget;
  /// If it returns false, `Cancelled` is thrown.
  Progress progress{};
  /// Where the kernel's matrix is factored and inverted. With a low-rank policy, a GPU here
  /// throws `Unsupported`.
  Execution execution{};
};

}  // namespace bquad
