#pragma once

// What every operator returns, and how the results for parts of a kernel combine.

#include <bquad/core/shared.hpp>
#include <bquad/core/warning.hpp>
#include <bquad/kernels/erased/any_kernel.hpp>
#include <bquad/measures/any_measure.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bquad::detail {

inline constexpr double default_tolerance = 1e-10;

/// The rounding error of a closed form, relative to the kernel's variance.
inline constexpr double closed_form_error = 2 * epsilon;

struct Accuracy {
  /// On z and Z, relative to the kernel's variance.
  double tolerance = default_tolerance;
  /// Whether the user set it, so that it is worth the whole memory budget.
  bool demanded = false;
  std::size_t memory_budget = default_memory_budget;
};

Accuracy accuracy_for(const std::optional<double>& tolerance, double aim,
                      std::size_t memory_budget = default_memory_budget);

/// Kernel means of several discrete measures that each stand for the true one. Each pair (z, Z) is
/// exact for its own measure, so it cannot give a negative variance.
struct Replicates {
  Matrix z;  // a column for each
  Vector totals;
  Vector shares;  // sum to 1
  /// Turns the summed squared deviation of their estimates into the variance of the blend.
  double spread_weight = 0;
  /// A bound on the error that their spread does not show.
  double error = 0;
};

/// The kernel mean z and the double integral Z, for a probability measure.
struct KernelMeans {
  std::string method{};
  Closure<Vector(const Points&)> at{};
  Lazy<double> total{};
  Lazy<double> error{};
  /// The kernel's variance, which bounds |z|.
  double scale = 1;
  /// May be empty.
  Closure<Replicates(const Points&)> replicates{};
  /// Whether the estimator should always work from the replicates.
  bool sampled = false;
  std::vector<Warning> warnings{};

  [[nodiscard]] double relative_error() const;

  [[nodiscard]] Replicates single(const Points& x) const;
};

Lazy<double> known(double value);

enum class Combine : bool { sum, product };

/// The means of a sum of kernels, or of a product over axes with one part for each.
KernelMeans combined(Combine how, std::vector<KernelMeans> pieces);

/// Finds the means of a kernel that does not split any further, or returns nothing if it cannot.
using LeafRule =
    Closure<std::optional<KernelMeans>(const AnyKernel&, const AnyMeasure&, const Accuracy&)>;

/// Splits sums into their terms, and products into axes where the measure factors too.
std::optional<KernelMeans> decompose(const AnyKernel& kernel, const AnyMeasure& measure,
                                     Accuracy accuracy, const LeafRule& leaf);

KernelMeans supported(std::optional<KernelMeans> means, const AnyKernel& kernel,
                      std::string_view complaint, Remedies remedies = {});

/// Throws unless a tolerance that the user set was met.
KernelMeans delivered(KernelMeans means, const Accuracy& accuracy);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/operators/kernel_means.ipp>
#endif
