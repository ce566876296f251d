#pragma once

// F'F for equispaced features. Its entries depend only on the sums and differences of two modes,
// through T(j) = sum_i exp(i j.angle_i), so one non-uniform FFT gives them all.

#include <bquad/kernels/sums/fourier_series.hpp>
#include <bquad/models/low_rank/basis.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/nufft.hpp>
#include <memory>
#include <optional>
#include <vector>

namespace bquad::detail {

/// Up to this many modes are solved for directly. Past it, those lowest modes precondition the
/// rest.
inline constexpr Index most_direct_modes = 1024;

/// Cosine and sine coefficients, as the c of Re(c exp(i angle)).
Eigen::VectorXcd wave_coefficients(const FourierSeries& series, const Vector& coefficients);

class ToeplitzGram {
 public:
  /// `grid` holds the spread precisions.
  ToeplitzGram(std::shared_ptr<const FourierSeries> series, const NufftPlan& plan,
               const Vector& grid);

  [[nodiscard]] Index modes() const { return series_->amplitudes.size(); }

  /// The lower triangle for the first `count` modes: their cosines, then their sines.
  [[nodiscard]] Matrix leading_block(Index count) const;

  [[nodiscard]] Vector diagonal() const;

  /// F'F v: the series on a grid, times the points' band-limited density, transformed back.
  [[nodiscard]] Vector times(const Vector& v) const;

 private:
  std::shared_ptr<const FourierSeries> series_;
  Shape reach_;
  Shape fft_shape_;
  Eigen::VectorXcd table_;
  std::vector<Index> offsets_;  // of each mode from the table's centre
  std::optional<RealFft> density_;
};

std::optional<RidgeSolver> toeplitz_solver(const std::shared_ptr<const ToeplitzGram>& gram,
                                           double ridge);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/low_rank/toeplitz.ipp>
#endif
