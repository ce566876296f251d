#pragma once

#include <bquad/kernels/named.hpp>
#include <bquad/models/estimate.hpp>
#include <bquad/models/options.hpp>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace bquad {

/// How the kernel means are found, or which low-rank solver takes the exact one's place. Each is
/// the operator or policy of the same name.
enum class Method : std::uint8_t {
  automatic,
  analytic,
  separable,
  fft,
  fft_pchip,
  monte_carlo,
  quasi_monte_carlo,
  sparse_spectrum,
  nystrom,
  equispaced,
};

/// What `Estimator` chooses at compile time, for a program that must choose while it runs. Anything
/// that is set here narrows the default model.
struct ModelChoice {
  /// The only kernel to fit, in the inputs and values as they are. Its lengthscales are only a
  /// start.
  std::optional<NamedKernel> kernel{};
  /// Any but `automatic` leaves out the members that have no kernel.
  Method method = Method::automatic;
  /// On the error of the kernel means, relative to the kernel's variance. Chosen to suit if not
  /// set.
  std::optional<double> tolerance{};
  /// The number of frequencies of `sparse_spectrum`, or of inducing points of `nystrom`.
  std::optional<Index> rank{};
  /// Whether `sparse_spectrum` learns the frequencies themselves.
  bool learn_frequencies = false;
};

/// The options of `fit` and `integrate`. None is needed.
struct IntegrateOptions {
  /// The variance of the error in the values, in their squared units: one number, or one for each
  /// row. It is fitted if not given.
  Numbers noise_variance{};
  /// The distance over which the function varies along an input, in that input's units, by column
  /// from 0. Give one where the rows are too sparse to show it. The others are fitted.
  std::map<Index, double> fixed_lengthscales{};
  /// Of the subsets and Sobol points that the fit draws. The same seed gives the same result.
  std::uint64_t seed = 0;
  /// In bytes. Work that needs more throws `OverBudget` before it allocates.
  std::size_t memory_budget = default_memory_budget;
  /// Is told how far the work has come, and may cancel it.
  Progress progress{};
  /// A kernel or a method, in place of the default's own choice.
  ModelChoice model{};
  /// What warnings call each input: one name for each column of x. By default they are numbered
  /// from 1.
  std::vector<std::string> input_names{};
  /// Points at which the function failed to give a value, one in each row. They change no number,
  /// but failures are seldom random, so a warning says how much of the measure lies nearest them.
  Matrix failed_points{};
  /// The function's derivative along each input at each row of x, in the units of y over those of
  /// the input; NaN where it is unknown. Their noise is fitted apart from that of the values. Only
  /// `fit` and `integrate` take them.
  Matrix gradients{};
  /// Where the kernels' matrices are factored, which is most of the work with thousands of rows.
  /// With `Method::nystrom` or `Method::equispaced`, a GPU here throws `Unsupported`.
  Execution execution{};
  /// What the values can be, such as {0, 1} for a fraction. Either end may be infinite. Every
  /// answer keeps within them, and a value outside them is refused.
  Interval bounds{-detail::infinity, detail::infinity};
};

}  // namespace bquad
