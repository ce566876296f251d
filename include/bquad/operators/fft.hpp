#pragma once

#include <bquad/core/numbers.hpp>
#include <bquad/operators/embedding.hpp>
#include <bquad/operators/grid/fft_means.hpp>
#include <optional>

namespace bquad {

/// A grid of your choice for `Fft`. On each axis it has `nodes` nodes from `lower`, with the step
/// (upper - lower)/nodes, as an FFT lays them.
struct FixedGrid {
  /// The box, in the units of the inputs: one bound for every axis, or one for each. It must cover
  /// the support of a density that is not normalised.
  Numbers lower = 0;
  Numbers upper = 1;
  /// On each axis. It must be set, to at least 2.
  Index nodes = 0;
};

/// The options of `Fft`.
struct FftOptions {
  /// The error allowed in the kernel means, relative to the kernel's variance, between 0 and 1. If
  /// it is out of reach, `OverBudget` is thrown. Unset, the aim is 1e-10, as far as a few million
  /// nodes allow.
  std::optional<double> tolerance{};
  /// In place of a grid sized from the tolerance, such as to reproduce a published result. If a
  /// tolerance is set too and this grid misses it, `std::invalid_argument` is thrown.
  std::optional<FixedGrid> grid{};
  /// In bytes. A grid that is sized automatically takes at most 256 MiB unless a tolerance is set.
  std::size_t memory_budget = default_memory_budget;
  /// Where the transforms run.
  Execution execution{};
};

namespace detail {

KernelMeans fft_means(const AnyKernel& kernel, const AnyMeasure& measure, const FftOptions& options,
                      double aim, const Interpolation& interpolation);

}  // namespace detail

/// The operator of fast Fourier Bayesian quadrature, for any stationary kernel and any measure with
/// a density. It convolves the two on a grid, and `I` interpolates the result. The cost is
/// exponential in the dimension, unless both the kernel and the measure factor over axes.
template <Interpolator Scheme = Lagrange>
class Fft {
 public:
  Fft() = default;

  /// The second argument serves only to deduce `I`, as in `Fft{options, Pchip{}}`.
  explicit Fft(FftOptions options, Scheme /*interpolator*/ = {}) : options_(std::move(options)) {}

  /// For the library's use.
  static constexpr detail::Needs needs = detail::needs_spectrum;

  /// For the library's use: fails to compile if the types of the kernel and measure cannot work.
  template <class K, class M>
  static constexpr void check() {
    if constexpr (!StationaryKernel<K>) {
      static_assert(StationaryKernel<K>,
                    "bquad: Fft needs a stationary kernel, one with at_lag(); use QuasiMonteCarlo "
                    "or Automatic");
    } else {
      static_assert(
          DensityMeasure<M> || ProductMeasure<M>,
          "bquad: Fft needs a measure with density() and support(); use MonteCarlo or Automatic");
    }
  }

  [[nodiscard]] const FftOptions& options() const { return options_; }

  /// For the library's use; call `embed`.
  [[nodiscard]] detail::KernelMeans means(const detail::AnyKernel& kernel,
                                          const detail::AnyMeasure& measure, double aim) const {
    return detail::fft_means(kernel, measure, options_, aim, detail::interpolation<Scheme>);
  }

 private:
  FftOptions options_;
};

Fft() -> Fft<Lagrange>;

Fft(FftOptions) -> Fft<Lagrange>;

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/operators/fft.ipp>
#endif
