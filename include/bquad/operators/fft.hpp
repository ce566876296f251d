#pragma once

#include <bquad/operators/fft_means.hpp>
#include <optional>

namespace bquad {

/// On each axis, `nodes` nodes from `lower` with step (upper - lower)/nodes, as an FFT lays them.
struct FixedGrid {
  Numbers lower = 0;
  Numbers upper = 1;
  Index nodes = 0;
};

struct FftOptions {
  std::optional<double> tolerance{};
  /// In place of a grid sized from the tolerance.
  std::optional<FixedGrid> grid{};
  std::size_t memory_budget = default_memory_budget;
  /// Of the transforms.
  Execution execution{};
};

namespace detail {

KernelMeans fft_means(const AnyKernel& kernel, const AnyMeasure& measure, const FftOptions& options,
                      double aim, const Interpolation& interpolation);

}  // namespace detail

/// Fast Fourier Bayesian quadrature: z is the convolution of the kernel with the measure.
template <Interpolator I = Lagrange>
class Fft {
 public:
  Fft() = default;
  explicit Fft(FftOptions options, I /*interpolator*/ = {}) : options_(std::move(options)) {}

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

  [[nodiscard]] detail::KernelMeans means(const detail::AnyKernel& kernel,
                                          const detail::AnyMeasure& measure, double aim) const {
    return detail::fft_means(kernel, measure, options_, aim, detail::interpolation<I>);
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
