#pragma once

// Changes of variable that leave the integral as it is, but may suit a stationary kernel better.

#include <bquad/core/rows.hpp>
#include <bquad/diagnostics/coverage.hpp>
#include <bquad/operators/embedding.hpp>

namespace bquad::detail {

struct Coordinates {
  /// Empty for the user's own.
  std::string name;
  AnyMeasure measure;
  std::function<Matrix(const Points&)> map;
  /// The user's length of a unit step on each axis, at the middle of the measure.
  Vector units;
};

inline Coordinates raw_coordinates(const AnyMeasure& measure) {
  return {"", measure, [](const Points& x) { return Matrix(x); }, Vector::Ones(measure.dimension)};
}

/// Maps each marginal that is neither uniform nor normal to a standard normal. Nothing, if there is
/// no such marginal or a point lies where the map is not defined.
inline std::optional<Coordinates> normal_scores(const AnyMeasure& measure, const Matrix& x) {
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

/// Makes a correlated Gaussian standard, by the symmetric root of its correlation matrix, which
/// keeps each new axis closest to the old one.
inline std::optional<Coordinates> decorrelated(const AnyMeasure& measure) {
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
