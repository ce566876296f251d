#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/input_map.hpp>
#include <bquad/numerics/dense.hpp>
#include <bquad/numerics/special.hpp>
#include <vector>

namespace bquad::detail {

BQUAD_INLINE Vector InputMap::ratios(const Points& mapped) const {
  return density_ratio ? density_ratio(mapped) : Vector::Ones(mapped.rows());
}

BQUAD_INLINE Observations InputMap::mapped(Observations data) const {
  data.x = apply(data.x);
  return data;
}

BQUAD_INLINE SharedMap identity_map(const AnyMeasure& measure) {
  return std::make_shared<const InputMap>(InputMap{
      "", measure, [](const Points& x) { return Matrix(x); }, Vector::Ones(measure.dimension)});
}

BQUAD_INLINE SharedMap normal_scores(const AnyMeasure& measure, const Matrix& x) {
  std::vector<Marginal> marginals = measure.marginals;
  std::vector<Index> warped;
  Vector units = Vector::Ones(measure.dimension);
  for (Index axis = 0; axis < std::ssize(marginals); ++axis) {
    const Marginal& marginal = measure.marginals[axis];
    if (local_law(marginal).has_closed_forms()) {
      continue;
    }
    if (marginal.cdf(x.col(axis).minCoeff()) < tuning::least_tail ||
        marginal.cdf(x.col(axis).maxCoeff()) > 1 - tuning::least_tail) {
      return nullptr;
    }
    units[axis] = marginal.quantile(normal_cdf(0.5)) - marginal.quantile(normal_cdf(-0.5));
    marginals[axis] = marginal::normal(0, 1);
    warped.push_back(axis);
  }
  if (warped.empty()) {
    return nullptr;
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
  return std::make_shared<const InputMap>(
      InputMap{"normal scores", erase_measure(Independent(marginals)), map, units});
}

BQUAD_INLINE SharedMap decorrelated(const AnyMeasure& measure) {
  if (!measure.gaussian || measure.factors()) {
    return nullptr;
  }
  const Vector sds = measure.gaussian->covariance().diagonal().cwiseSqrt();
  const Eigensystem correlation =
      symmetric_eigensystem(sds.cwiseInverse().asDiagonal() * measure.gaussian->covariance() *
                            sds.cwiseInverse().asDiagonal());
  const Matrix whitening =
      product(sds.cwiseInverse().asDiagonal() * correlation.vectors *
                  correlation.values.cwiseMax(epsilon).cwiseSqrt().cwiseInverse().asDiagonal(),
              As::is, correlation.vectors, As::transposed);
  return std::make_shared<const InputMap>(
      InputMap{"decorrelated inputs", erase_measure(Gaussian(Vector::Zero(measure.dimension), 1)),
               [whitening, mean = measure.gaussian->mean()](const Points& x) {
                 return times(centred(x, mean), whitening);
               },
               sds});
}

}  // namespace bquad::detail
