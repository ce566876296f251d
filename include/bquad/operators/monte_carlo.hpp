#pragma once

#include <bquad/kernels/execution.hpp>
#include <bquad/measures/point_sets.hpp>
#include <bquad/operators/kernel_means.hpp>
#include <cstdint>
#include <optional>
#include <vector>

namespace bquad {

struct SamplingOptions {
  /// Shared among independent replicates, whose spread gives the error.
  Index samples = 65536;
  /// If set, the samples are multiplied until it is met.
  std::optional<double> tolerance{};
  std::uint64_t seed = 0;
  std::size_t memory_budget = default_memory_budget;
  /// Of the sums over the samples.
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

/// Averages the kernel over independent samples of the measure.
class MonteCarlo {
 public:
  MonteCarlo() = default;
  explicit MonteCarlo(const SamplingOptions& options) : options_(options) {}

  template <class K, class M>
  static constexpr void check() {
    static_assert(SampleableMeasure<M> || ProductMeasure<M>,
                  "bquad: MonteCarlo needs a measure with sample() or from_unit_cube(); use Fft or "
                  "Automatic");
  }

  [[nodiscard]] const SamplingOptions& options() const { return options_; }

  [[nodiscard]] detail::KernelMeans means(const detail::AnyKernel& kernel,
                                          const detail::AnyMeasure& measure, double aim) const;

 private:
  SamplingOptions options_;
};

/// Averages the kernel over scrambled Sobol points mapped to the measure.
class QuasiMonteCarlo {
 public:
  QuasiMonteCarlo() = default;
  explicit QuasiMonteCarlo(const SamplingOptions& options) : options_(options) {}

  template <class K, class M>
  static constexpr void check() {
    static_assert(QuantileMeasure<M> || ProductMeasure<M>,
                  "bquad: QuasiMonteCarlo needs a measure with from_unit_cube(); use MonteCarlo, "
                  "Fft or Automatic");
  }

  [[nodiscard]] const SamplingOptions& options() const { return options_; }

  [[nodiscard]] detail::KernelMeans means(const detail::AnyKernel& kernel,
                                          const detail::AnyMeasure& measure, double aim) const;

 private:
  SamplingOptions options_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/operators/monte_carlo.ipp>
#endif
