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
  double variance = 1;
  Numbers lengthscales = 1;
  /// Angular, with a value for each axis.
  Numbers frequency = 0;
};

/// The kernel of Wilson and Adams, whose spectrum is a mixture of Gaussians.
class SpectralMixture : public detail::TiledKernel<SpectralMixture> {
 public:
  explicit SpectralMixture(const std::vector<SpectralPeak>& peaks);

  SpectralMixture(std::initializer_list<SpectralPeak> peaks);

  [[nodiscard]] static std::string name() { return "spectral-mixture"; }
  [[nodiscard]] double at_lag(const Vector& lag) const;

  [[nodiscard]] std::vector<SpectralPeak> peaks() const;

  [[nodiscard]] SpectralMixture scaled(double factor) const;

  [[nodiscard]] Spectrum spectrum(Index dimension) const;

  [[nodiscard]] std::vector<Parameter> parameters(Index dimension) const;

  [[nodiscard]] SpectralMixture with_parameters(const Vector& values, Index dimension) const;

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
