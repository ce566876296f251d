#pragma once

#include <bquad/measures/orthonormal_polynomials.hpp>
#include <bquad/models/trends/trend.hpp>
#include <string>
#include <vector>

namespace bquad::detail {

/// A product of one polynomial for each input, given by their degrees.
using Term = std::vector<Index>;

using PolynomialBases = std::vector<OrthonormalPolynomials>;

/// For each input, the polynomials that are orthonormal under its own law.
PolynomialBases marginal_bases(const AnyMeasure& measure, Index most_degree);

/// The term's values, from a table for each input with a column for each degree.
Vector term_values(const Term& term, const std::vector<Matrix>& tables);

/// A sparse polynomial chaos expansion.
class PolynomialTrend final : public Trend {
 public:
  PolynomialTrend(PolynomialBases bases, std::vector<Term> terms, double log_choices);

  [[nodiscard]] BQUAD_INLINE std::string name() const override;
  [[nodiscard]] Index size() const override { return std::ssize(terms_); }
  [[nodiscard]] BQUAD_INLINE Matrix features(const Points& x) const override;

  /// Exact for independent inputs, regions and samples, and otherwise from Sobol points.
  [[nodiscard]] BQUAD_INLINE FeatureMeans means(const AnyMeasure& measure) const override;

  [[nodiscard]] BQUAD_INLINE Matrix variance_shares(const Vector& coefficients) const override;

  [[nodiscard]] double log_choices() const override { return log_choices_; }

  [[nodiscard]] const std::vector<Term>& terms() const { return terms_; }

  /// For each input, its polynomials at the points, as `term_values` takes them.
  [[nodiscard]] std::vector<Matrix> tables(const Points& x) const;

  /// For each input, its degree.
  [[nodiscard]] const Term& highest() const { return highest_; }

 private:
  [[nodiscard]] FeatureMeans product_means(const std::vector<Marginal>& marginals) const;
  [[nodiscard]] FeatureMeans region_means(const AnyMeasure& measure) const;
  [[nodiscard]] FeatureMeans joint_means(const AnyMeasure& measure) const;
  [[nodiscard]] FeatureMeans sampled_means(const AnyMeasure& measure) const;

  [[nodiscard]] Matrix products(const std::vector<Matrix>& tables) const;

  PolynomialBases bases_;
  std::vector<Term> terms_;
  Term highest_;
  double log_choices_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/trends/polynomial_trend.ipp>
#endif
