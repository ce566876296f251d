#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/coordinates.hpp>
#include <bquad/numerics/dense.hpp>
#include <bquad/numerics/special.hpp>
#include <vector>

namespace bquad::detail {

BQUAD_INLINE Coordinates raw_coordinates(const AnyMeasure& measure) {
  return {"", measure, [](const Points& x) { return Matrix(x); }, Vector::Ones(measure.dimension)};
}

BQUAD_INLINE std::optional<Coordinates> normal_scores(const AnyMeasure& measure, const Matrix& x) {
  std::vector<Marginal> marginals = measure.marginals;
  std::vector<Index> warped;
  Vector units = Vector::Ones(measure.dimension);
  for (Index axis = 0; axis < std::ssize(marginals); ++axis) {
    const Marginal& marginal = measure.marginals[axis];
    if (local_law(marginal).has_closed_forms()) {
      continue;
    }
    if (marginal.cdf(x.col(axis).minCoeff()) < 1e-12 ||
        marginal.cdf(x.col(axis).maxCoeff()) > 1 - 1e-12) {
      return std::nullopt;
    }
    units[axis] = marginal.quantile(normal_cdf(0.5)) - marginal.quantile(normal_cdf(-0.5));
    marginals[axis] = marginal::normal(0, 1);
    warped.push_back(axis);
  }
  if (warped.empty()) {
    return std::nullopt;
  }
  const auto map = [original = measure.marginals, warped](const Points& points) {
    Matrix scores = points;
    for (const Index axis : warped) {
      for (double& value : scores.col(axis)) {
        value = normal_quantile(std::clamp(original[axis].cdf(value), epsilon, 1 - epsilon));
      }
    }
    return scores;
  };
  return Coordinates{"normal scores", erase_measure(Independent(marginals)), map, units};
}

BQUAD_INLINE std::optional<Coordinates> decorrelated(const AnyMeasure& measure) {
  if (!measure.gaussian || measure.factors()) {
    return std::nullopt;
  }
  const Vector sds = measure.gaussian->covariance().diagonal().cwiseSqrt();
  const Eigensystem correlation =
      symmetric_eigensystem(sds.cwiseInverse().asDiagonal() * measure.gaussian->covariance() *
                            sds.cwiseInverse().asDiagonal());
  const Matrix whitening =
      product(sds.cwiseInverse().asDiagonal() * correlation.vectors *
                  correlation.values.cwiseMax(epsilon).cwiseSqrt().cwiseInverse().asDiagonal(),
              As::is, correlation.vectors, As::transposed);
  return Coordinates{"decorrelated inputs",
                     erase_measure(Gaussian(Vector::Zero(measure.dimension), 1)),
                     [whitening, mean = measure.gaussian->mean()](const Points& x) {
                       return times(centred(x, mean), whitening);
                     },
                     sds};
}

}  // namespace bquad::detail
