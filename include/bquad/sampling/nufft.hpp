#pragma once

#include <bquad/kernels/sums/fourier_series.hpp>
#include <bquad/sampling/sample.hpp>
#include <vector>

namespace bquad {
namespace detail {

/// The series that keeps the kernel's error within half of the total variation.
struct SeriesRequest {
  explicit SeriesRequest(const SamplingTask& task);

  [[nodiscard]] double doubles() const;

  SeriesPlanner planner;
  Box box;
  Vector periods;
  double radius = 0;
};

}  // namespace detail

/// A sampler that draws the coefficients of a Fourier series and evaluates it by one non-uniform
/// FFT, at a cost linear in n. It serves RBF and radial Matern kernels in up to 3 dimensions, and
/// needs positive noise. A rough kernel or a short lengthscale may need so long a series that
/// `OverBudget` is thrown.
class Nufft {
 public:
  /// For the library's use.
  static constexpr detail::Needs needs = detail::needs_spectrum;

  /// These two are for the library's use; call `sample`.
  template <class K>
  static constexpr void check() {
    static_assert(detail::SeriesKernel<K>,
                  "bquad: Nufft needs an RBF or radial Matern kernel; use PreconditionedCiq");
  }

  [[nodiscard]] static std::vector<Draw> draws(const detail::SamplingTask& task);
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/sampling/nufft.ipp>
#endif
