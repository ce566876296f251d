#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/measures/copula.hpp>
#include <bquad/measures/independent.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/algebra/eigensystem.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <cmath>
#include <numbers>
#include <utility>

namespace bquad {

namespace detail {

BQUAD_INLINE double at_score(const Marginal& marginal, double score) {
  const LocalLaw& law = local_law(marginal);
  return law.family == LocalLaw::Family::normal
             ? law.location + law.scale * score
             : marginal.quantile(std::clamp(normal_cdf(score), square(epsilon), 1 - epsilon));
}

BQUAD_INLINE double score_of(const Marginal& marginal, double value) {
  const LocalLaw& law = local_law(marginal);
  const double offset = value - law.location;
  if (law.family == LocalLaw::Family::normal) {
    return offset / law.scale;
  }
  const double level = law.cdf(offset) - (law.has_atoms() ? law.density(offset) / 2 : 0);
  return normal_quantile(std::clamp(level, epsilon, 1 - epsilon));
}

BQUAD_INLINE Vector at_scores(const std::vector<Marginal>& marginals, Vector scores) {
  for (Index axis = 0; axis < scores.size(); ++axis) {
    scores[axis] = at_score(marginals[axis], scores[axis]);
  }
  return scores;
}

BQUAD_INLINE bool is_correlated(const Matrix& correlation, Index axis) {
  return count_where(correlation.rows(), [&](Index row) { return correlation(row, axis) != 0; }) >
         1;
}

BQUAD_INLINE AnyMeasure correlated_measure(const ScoreDependence& dependence) {
  const Index dimension = std::ssize(dependence.marginals);
  const Gaussian scores(0, dependence.correlation);
  if (scores.factors()) {
    return erase_measure(Independent(dependence.marginals));
  }
  Vector means(dimension);
  Vector sds(dimension);
  for (Index axis = 0; axis < dimension; ++axis) {
    const LocalLaw& law = local_law(dependence.marginals[axis]);
    means[axis] = law.location;
    sds[axis] = law.family == LocalLaw::Family::normal ? law.scale : 0;
  }
  if (sds.minCoeff() > 0) {
    return erase_measure(
        Gaussian(means, scaled_columns(scaled_rows(dependence.correlation, sds), sds)));
  }
  AnyMeasure any;
  any.dimension = dimension;
  any.copula = dependence;
  any.set_unit_cube_map([scores, marginals = dependence.marginals](const Vector& uniform) {
    return at_scores(marginals, scores.from_unit_cube(uniform));
  });
  return any;
}

BQUAD_INLINE AnyMeasure erase_measure(const Copula& copula) {
  ScoreDependence dependence{{}, copula.score_correlation()};
  for (Index axis = 0; axis < copula.dimension(); ++axis) {
    dependence.marginals.push_back(copula.marginal(axis));
  }
  return correlated_measure(dependence);
}

inline Matrix checked_score_correlation(const Independent& marginals, const Matrix& ranks) {
  constexpr double rounding = 1e-10;
  const Index size = marginals.dimension();
  require(ranks.rows() == size && ranks.cols() == size, "rank_correlation is ", ranks.rows(), " x ",
          ranks.cols(), ", but there are ", size, " marginals");
  require_all_finite("rank_correlation", ranks);
  Matrix scores = Matrix::Identity(size, size);
  for (Index i = 0; i < size; ++i) {
    require(std::abs(ranks(i, i) - 1) < rounding, "rank_correlation(", i, ", ", i, ") is ",
            ranks(i, i), ", but the diagonal must be 1");
    require(local_law(marginals.marginal(i)).family != LocalLaw::Family::categorical ||
                !is_correlated(ranks, i),
            "rank_correlation correlates axis ", i, ", but that is categorical and has no ranks");
    for (Index j = 0; j < i; ++j) {
      require(std::abs(ranks(i, j) - ranks(j, i)) < rounding && std::abs(ranks(i, j)) < 1,
              "rank_correlation(", i, ", ", j, ") is ", ranks(i, j), " and its mirror image is ",
              ranks(j, i), ", but the two must be equal, and strictly between -1 and 1");
      scores(i, j) = scores(j, i) = 2 * std::sin(std::numbers::pi / 6 * ranks(i, j));
    }
  }
  const double least = symmetric_eigensystem(scores).values[0];
  require(least > rounding,
          "the matrix of rank correlations is not positive definite, so no Gaussian copula has "
          "them all at once: that of the normal scores has the eigenvalue ",
          roughly(least), ". Weaken some, or give those that they imply");
  return scores;
}

}  // namespace detail

BQUAD_INLINE Copula::Copula(std::vector<Marginal> marginals, const Matrix& rank_correlation)
    : marginals_(std::move(marginals)),
      scores_(0, detail::checked_score_correlation(Independent(marginals_), rank_correlation)) {}

BQUAD_INLINE Vector Copula::from_unit_cube(const Vector& uniform) const {
  return detail::at_scores(marginals_, scores_.from_unit_cube(uniform));
}

}  // namespace bquad
