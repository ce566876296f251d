#pragma once

#include <bquad/kernels/algebra.hpp>
#include <bquad/kernels/cosines.hpp>
#include <bquad/kernels/radial.hpp>
#include <initializer_list>
#include <string>
#include <vector>

namespace bquad {

/// One term of a spectral mixture: an RBF kernel times cos(frequency.lag).
struct SpectralPeak {
  /// The term's share of the signal variance, in the squared units of y.
  double variance = 1;
  /// How far the oscillation stays coherent, in the units of the inputs: one for every axis, or one
  /// for each. The peak's width is the inverse.
  Numbers lengthscales = 1;
  /// The peak's centre, in radians per unit of each input. It needs a value for each axis: a single
  /// number serves only in one dimension.
  Numbers frequency = 0;
};

/// The kernel of Wilson and Adams, whose spectrum is a mixture of Gaussians. It suits functions
/// that oscillate without repeating exactly.
class SpectralMixture : public detail::TiledKernel<SpectralMixture> {
 public:
  /// Throws `std::invalid_argument` if there is no peak, a variance or a lengthscale is not
  /// positive, or a frequency is not finite.
  explicit SpectralMixture(const std::vector<SpectralPeak>& peaks);

  SpectralMixture(std::initializer_list<SpectralPeak> peaks);

  [[nodiscard]] static std::string name() { return "spectral-mixture"; }
  [[nodiscard]] double at_lag(const Vector& lag) const;

  /// The terms as they stand: on a fitted kernel, the learned ones.
  [[nodiscard]] std::vector<SpectralPeak> peaks() const;

  /// With every peak's variance multiplied by `factor`, which must be positive.
  [[nodiscard]] SpectralMixture scaled(double factor) const;

  /// A Gaussian at each peak's frequency, and another at its negative.
  [[nodiscard]] Spectrum spectrum(Index dimension) const;

  /// As for `TrainableKernel`: for each peak, those of its `Rbf` and then those of its `Cosines`.
  [[nodiscard]] std::vector<Parameter> parameters(Index dimension) const;

  [[nodiscard]] SpectralMixture with_parameters(const Vector& values, Index dimension) const;

  /// These two are for the library's use.
  void tile(const detail::Points& a, const detail::Points& b, detail::Block out) const;

  [[nodiscard]] Vector weighted_gradient(const detail::Points& a, const detail::Points& b,
                                         const detail::ConstBlock& weights) const;

 private:
  using Term = Product<Rbf, Cosines>;
  std::vector<Term> terms_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/kernels/spectral_mixture.ipp>
#endif
