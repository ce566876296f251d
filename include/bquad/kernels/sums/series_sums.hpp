#pragma once

// Sums of an RBF kernel over many points in few dimensions, through its Fourier series and the
// non-uniform FFT. They cost the points plus the targets, and not their product.

#include <bquad/kernels/sums/fourier_series.hpp>
#include <bquad/kernels/sums/set_sums.hpp>
#include <bquad/numerics/nufft.hpp>
#include <memory>
#include <vector>

namespace bquad::detail {

class SeriesSums final : public SetSums {
 public:
  /// Null if the kernel is another, or if summing directly would be about as quick.
  static std::shared_ptr<const SeriesSums> if_quicker(const AnyKernel& kernel,
                                                      const std::vector<WeightedPoints>& sets);

  /// The kernel is negligible from the sets to any point outside `reach`.
  SeriesSums(FourierSeries series, Box reach, const std::vector<WeightedPoints>& sets);

  [[nodiscard]] BQUAD_INLINE Vector at(const Points& x, const Vector& shares) const override;
  [[nodiscard]] BQUAD_INLINE double total(Index first, Index second) const override;
  [[nodiscard]] double error() const override { return 3e-13; }

 private:
  FourierSeries series_;
  Box reach_;
  NufftPlan plan_;
  /// For each set, its sum of each wave, times that wave's amplitude.
  std::vector<Eigen::VectorXcd> spectra_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/kernels/sums/series_sums.ipp>
#endif
