#pragma once

// Means of a sum of Gaussian terms, under products of marginals, Gaussians and mixtures of either.

#include <bquad/measures/box.hpp>
#include <bquad/measures/mixture.hpp>
#include <bquad/operators/closed_forms/gaussian_line.hpp>
#include <bquad/operators/kernel_means.hpp>
#include <concepts>
#include <vector>

namespace bquad::detail {

/// With B = diag(rates) and A = I + 2 B S B, a term's mean is exp(-u'B A^-1 B u) / sqrt(det A).
Vector correlated_means(const GaussianSum& sum, const Matrix& covariance, const Matrix& offsets);

/// The formulas that a type of measure can need, so that no others are compiled for it.
struct TermFormulas {
  decltype(&line_means) means;
  decltype(&line_totals) totals;
  decltype(&line_error) error;
  /// Null if its inputs are always independent.
  decltype(&correlated_means) correlated;
};

template <class M>
constexpr TermFormulas term_formulas() {
  if constexpr (std::same_as<M, Uniform> || std::same_as<M, Lebesgue>) {
    return {closed_line_means, closed_line_totals, closed_line_error, nullptr};
  } else if constexpr (std::same_as<M, Gaussian> || std::same_as<M, GaussianMixture>) {
    return {closed_line_means, closed_line_totals, closed_line_error, correlated_means};
  } else if constexpr (std::same_as<M, Independent>) {
    return {line_means, line_totals, line_error, nullptr};
  } else {
    return {line_means, line_totals, line_error, correlated_means};
  }
}

class GaussianTermMeans {
 public:
  GaussianTermMeans(GaussianSum sum, const AnyMeasure& measure, const TermFormulas& formulas);

  [[nodiscard]] static bool serves(const AnyMeasure& measure);

  [[nodiscard]] double variance() const;

  [[nodiscard]] Vector at(const Points& x) const;

  [[nodiscard]] double total() const;

  [[nodiscard]] double error() const;

 private:
  static const LocalLaw& law(const AnyMeasure& part, Index axis);

  [[nodiscard]] LineTerms terms(Index axis) const;

  [[nodiscard]] Vector product_means(const AnyMeasure& part, const Points& x) const;

  [[nodiscard]] double cross_total(const AnyMeasure& a, const AnyMeasure& b) const;

  GaussianSum sum_;
  TermFormulas formulas_;
  std::vector<AnyMeasure> components_;
  Vector shares_;
  Index heaviest_ = 0;
};

KernelMeans gaussian_term_means(const char* method, GaussianSum sum, const AnyMeasure& measure,
                                const TermFormulas& formulas);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/operators/closed_forms/gaussian_terms.ipp>
#endif
