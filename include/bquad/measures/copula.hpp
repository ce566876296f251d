#pragma once

#include <bquad/measures/any_measure.hpp>
#include <bquad/measures/gaussian.hpp>
#include <vector>

namespace bquad {

/// Correlated inputs, each with its own marginal, joined by a Gaussian copula: their normal scores
/// are jointly normal.
class Copula {
 public:
  /// `rank_correlation` is Spearman's matrix, as SciPy's `spearmanr` or R's `cor(method =
  /// "spearman")` gives it. For a discrete input it holds before the values are tied.
  ///
  /// Throws `std::invalid_argument` unless the matrix has a row for each marginal, is symmetric
  /// with ones on its diagonal, and is positive definite; or if it correlates a categorical input.
  Copula(std::vector<Marginal> marginals, const Matrix& rank_correlation);

  [[nodiscard]] Index dimension() const { return scores_.dimension(); }

  /// Whether no two inputs are correlated.
  [[nodiscard]] bool factors() const { return scores_.factors(); }

  /// One input's own law. Throws `std::out_of_range` if there is no such axis.
  [[nodiscard]] const Marginal& marginal(Index axis) const { return marginals_.at(axis); }

  /// The correlation of the inputs' normal scores: 2 sin(pi rho / 6) for each of Spearman's.
  [[nodiscard]] const Matrix& score_correlation() const { return scores_.covariance(); }

  /// As for `QuantileMeasure`.
  [[nodiscard]] Vector from_unit_cube(const Vector& uniform) const;

 private:
  std::vector<Marginal> marginals_;
  Gaussian scores_;
};

namespace detail {

/// The quantile at the probability of a normal score.
double at_score(const Marginal& marginal, double score);

/// Its inverse. A discrete value stands at the middle of its step in the cdf.
double score_of(const Marginal& marginal, double value);

Vector at_scores(const std::vector<Marginal>& marginals, Vector scores);

/// Whether the input is correlated with any other.
bool is_correlated(const Matrix& correlation, Index axis);

/// The measure with these marginals and this correlation of their normal scores, in its most
/// capable form.
AnyMeasure correlated_measure(const ScoreDependence& dependence);

}  // namespace detail

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/measures/copula.ipp>
#endif
