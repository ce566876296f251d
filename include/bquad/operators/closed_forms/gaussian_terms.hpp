#pragma once

// Means of a sum of Gaussian terms, under products of marginals, Gaussians and mixtures of either.

#include <bquad/operators/closed_forms/gaussian_line.hpp>
#include <bquad/operators/kernel_means.hpp>
#include <vector>

namespace bquad::detail {

class GaussianTermMeans {
 public:
  GaussianTermMeans(GaussianSum sum, const AnyMeasure& measure);

  [[nodiscard]] static bool serves(const AnyMeasure& measure);

  [[nodiscard]] double variance() const;

  [[nodiscard]] Vector at(const Points& x) const;

  [[nodiscard]] double total() const;

  [[nodiscard]] double error() const;

 private:
  static const LocalLaw& law(const AnyMeasure& part, Index axis);

  [[nodiscard]] LineTerms terms(Index axis) const;

  [[nodiscard]] Vector product_means(const AnyMeasure& part, const Points& x) const;

  /// With B = diag(rates) and A = I + 2 B S B, a term's mean is exp(-u'B A^-1 B u) / sqrt(det A).
  [[nodiscard]] Vector correlated_means(const Matrix& covariance, const Matrix& offsets) const;

  [[nodiscard]] double cross_total(const AnyMeasure& a, const AnyMeasure& b) const;

  GaussianSum sum_;
  std::vector<AnyMeasure> components_;
  Vector shares_;
  Index heaviest_ = 0;
};

KernelMeans gaussian_term_means(const char* method, GaussianSum sum, const AnyMeasure& measure);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/operators/closed_forms/gaussian_terms.ipp>
#endif
