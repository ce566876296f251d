#pragma once

#include <bquad/core/numbers.hpp>
#include <bquad/kernels/execution.hpp>
#include <bquad/numerics/optimise.hpp>
#include <cstdint>
#include <map>

namespace bquad {

struct ConditionOptions {
  /// One value, or one for each point.
  Numbers noise_variance = 0;
  /// The FFBQ paper's Algorithm 1: raise the Gram matrix's eigenvalues to a thousandth of the
  /// largest.
  bool clip_eigenvalues = false;
  std::size_t memory_budget = default_memory_budget;
  Progress progress{};
};

struct FitOptions {
  /// One value, or one for each point. Fitted if not given.
  Numbers noise_variance{};
  /// Lengthscales to hold at these values, by axis.
  std::map<Index, double> fixed_lengthscales{};
  /// If false, the mean is zero and the kernel keeps its variance, as in the FFBQ paper.
  bool learn_mean_and_amplitude = true;
  /// `Adam` starts from the kernel as given; `Bfgs` also tries starts scaled to the data.
  Optimiser optimiser{};
  std::uint64_t seed = 0;
  std::size_t memory_budget = default_memory_budget;
  Progress progress{};
  /// Of the exact likelihood and its gradient.
  Execution execution{};
};

}  // namespace bquad
