#pragma once

// An RBF or Matern kernel as a Fourier series with equispaced frequencies, after Greengard, Rachh
// and Barnett (arXiv:2210.10210). Its error is aliasing plus the cut tail of the spectrum.

#include <bquad/kernels/radial.hpp>
#include <bquad/numerics/functions/waves.hpp>
#include <concepts>

namespace bquad::detail {

template <class K>
concept SeriesKernel = std::same_as<K, Rbf> || std::same_as<K, Matern12> ||
                       std::same_as<K, Matern32> || std::same_as<K, Matern52>;

/// k(t) ~ sum_k amplitude_k^2 cos(2 pi mode_k.t / periods), with one of each pair of opposite
/// modes.
struct FourierSeries {
  Vector periods;
  Modes modes;  // by ascending frequency
  Vector amplitudes;
  /// Bounds on the error, relative to the kernel's variance.
  double aliasing = 0;
  double tail = 0;

  [[nodiscard]] Shape reach(Index multiple = 1) const;

  /// Angular, one in each row.
  [[nodiscard]] Matrix frequencies() const;

  [[nodiscard]] Matrix turns(const Points& x, const Vector& origin) const;
};

/// Plans series for one kernel. Distances and frequencies here are scaled by the lengthscales.
class SeriesPlanner {
 public:
  explicit SeriesPlanner(const AnyKernel& kernel);

  static bool serves(const AnyKernel& kernel);

  /// By how much, on each axis, the period must pass the widest lag to keep aliasing this small.
  [[nodiscard]] Vector margins(double aliasing) const;

  /// The scaled frequency past which the spectrum holds about `tail`.
  [[nodiscard]] double radius_for(double tail) const;

  /// The largest mode on each axis.
  [[nodiscard]] Vector extents(const Vector& periods, double radius) const;

  /// About how many modes lie within the radius.
  [[nodiscard]] double mode_count(const Vector& periods, double radius) const;

  /// For lags up to `widths`.
  [[nodiscard]] FourierSeries series(const Vector& widths, const Vector& periods,
                                     double radius) const;

 private:
  [[nodiscard]] double ball_volume() const;

  [[nodiscard]] double density(double radius) const;

  [[nodiscard]] double shell_density(double radius) const;

  /// Shell s of the periodic images is at least s gaps away.
  [[nodiscard]] double aliasing_bound(double gap) const;

  AnyKernel kernel_;
  Index dimension_;
  Vector lengthscales_;
  Spectrum spectrum_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/kernels/sums/fourier_series.ipp>
#endif
