#pragma once

#include <bquad/kernels/execution.hpp>
#include <bquad/measures/points/even_points.hpp>
#include <bquad/operators/embedding.hpp>
#include <cstdint>
#include <optional>
#include <vector>

namespace bquad {

/// The options of `MonteCarlo` and `QuasiMonteCarlo`.
struct SamplingOptions {
  /// The points at which the kernel is averaged, not evaluations of your function. They are shared
  /// among 16 or more independent replicates, whose spread gives the error, so at least 16 are
  /// needed.
  Index samples = 65536;
  /// The error allowed in the kernel means, relative to the kernel's variance, between 0 and 1. If
  /// it is set, the samples are quadrupled until it is met, or `OverBudget` is thrown.
  std::optional<double> tolerance{};
  /// The same seed gives the same samples.
  std::uint64_t seed = 0;
  /// In bytes, for holding the samples.
  std::size_t memory_budget = default_memory_budget;
  /// Where the sums over the samples run. A GPU also draws `MonteCarlo`'s, if they are normal or
  /// uniform.
  Execution execution{};
};

namespace detail {

struct SamplingScheme {
  const char* method;
  WeightedPoints (*points)(const AnyMeasure&, Index, std::uint64_t, Index);
  double best_rate;  // the error falls no faster than samples^-best_rate
};

inline constexpr SamplingScheme random_scheme{"mc", random_points, 0.5};

inline constexpr SamplingScheme sobol_scheme{"qmc", even_points, 1.5};

std::vector<WeightedPoints> replicate_sets(const AnyMeasure& measure, const SamplingScheme& scheme,
                                           const SamplingOptions& options);

/// Does its best for a tolerance, and stops early once it is plainly out of reach.
KernelMeans sampled_means(const AnyKernel& kernel, const AnyMeasure& measure,
                          const SamplingScheme& scheme, SamplingOptions options);

}  // namespace detail

/// The operator that averages the kernel over independent samples of the measure. It serves any
/// kernel, but its error falls only as the square root of their number, so prefer `QuasiMonteCarlo`
/// where the measure allows it.
class MonteCarlo {
 public:
  MonteCarlo() = default;
  explicit MonteCarlo(const SamplingOptions& options) : options_(options) {}

  /// For the library's use.
  static constexpr detail::Needs needs = detail::needs_spectrum;

  /// For the library's use: fails to compile if the measure cannot be sampled.
  template <class K, class M>
  static constexpr void check() {
    static_assert(SampleableMeasure<M> || ProductMeasure<M>,
                  "bquad: MonteCarlo needs a measure with sample() or from_unit_cube(); use Fft or "
                  "Automatic");
  }

  [[nodiscard]] const SamplingOptions& options() const { return options_; }

  /// For the library's use; call `embed`.
  [[nodiscard]] detail::KernelMeans means(const detail::AnyKernel& kernel,
                                          const detail::AnyMeasure& measure, double aim) const;

 private:
  SamplingOptions options_;
};

/// The operator that averages the kernel over scrambled Sobol points, which cover the measure more
/// evenly than random ones. It serves any kernel, and any measure with `from_unit_cube`.
class QuasiMonteCarlo {
 public:
  QuasiMonteCarlo() = default;
  explicit QuasiMonteCarlo(const SamplingOptions& options) : options_(options) {}

  /// For the library's use.
  static constexpr detail::Needs needs = detail::needs_spectrum;

  /// For the library's use: fails to compile if the measure has no map from the unit cube.
  template <class K, class M>
  static constexpr void check() {
    static_assert(QuantileMeasure<M> || ProductMeasure<M>,
                  "bquad: QuasiMonteCarlo needs a measure with from_unit_cube(); use MonteCarlo, "
                  "Fft or Automatic");
  }

  [[nodiscard]] const SamplingOptions& options() const { return options_; }

  /// For the library's use; call `embed`.
  [[nodiscard]] detail::KernelMeans means(const detail::AnyKernel& kernel,
                                          const detail::AnyMeasure& measure, double aim) const;

 private:
  SamplingOptions options_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/operators/monte_carlo.ipp>
#endif
