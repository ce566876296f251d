#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/maps/input_map.hpp>
#include <bquad/measures/copula.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/algebra/eigensystem.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <cmath>
#include <limits>
#include <vector>

namespace bquad::detail {

BQUAD_INLINE Vector InputMap::ratios(const Points& mapped) const {
  return density_ratio ? density_ratio(mapped) : Vector::Ones(mapped.rows());
}

BQUAD_INLINE Observations InputMap::mapped(Observations data) const {
  if (data.has_gradients()) {
    data.gradients = carry(data.x, data.gradients);
  }
  data.x = apply(data.x);
  return data;
}

BQUAD_INLINE SharedMap identity_map(const AnyMeasure& measure) {
  return std::make_shared<const InputMap>(InputMap{
      "", measure, [](const Points& x) { return Matrix(x); }, Vector::Ones(measure.dimension)});
}

/// One input's change of variable.
struct AxisMap {
  Index axis;
  std::function<double(double)> apply;
  Marginal law;
  double unit;
  /// dx/dt, from x and its image t.
  std::function<double(double, double)> stretch;
};

inline AxisMap score_map(Index axis, const Marginal& law) {
  return {axis,
          [law](double x) { return normal_quantile(std::clamp(law.cdf(x), epsilon, 1 - epsilon)); },
          marginal::normal(0, 1), at_score(law, 0.5) - at_score(law, -0.5),
          [law](double x, double t) { return normal_density(t) / law.density(x); }};
}

inline AxisMap logarithm_map(Index axis, const Marginal& law) {
  const double middle = law.quantile(0.5);
  const double half = local_law(law).scale / 2;
  return {axis,
          [middle](double x) {
            return std::log(std::max(x / middle, std::numeric_limits<double>::min()));
          },
          marginal::uniform(-half, half), middle, [](double x, double /*t*/) { return x; }};
}

BQUAD_INLINE SharedMap normal_scores(const AnyMeasure& measure, const Matrix& x) {
  using Family = LocalLaw::Family;
  ScoreDependence mapped = measure.copula.value_or(ScoreDependence{measure.marginals, {}});
  std::vector<AxisMap> maps;
  Vector units = Vector::Ones(measure.dimension);
  std::string name = "logarithms";
  for (Index axis = 0; axis < std::ssize(mapped.marginals); ++axis) {
    Marginal& law = mapped.marginals[axis];
    const Family family = local_law(law).family;
    const bool alone = !measure.copula || !is_correlated(mapped.correlation, axis);
    if (family == Family::normal || local_law(law).has_atoms() ||
        (alone && family == Family::uniform)) {
      continue;
    }
    if (alone && family == Family::loguniform && x.col(axis).minCoeff() > 0) {
      maps.push_back(logarithm_map(axis, law));
    } else if (law.cdf(x.col(axis).minCoeff()) >= tuning::least_tail &&
               law.cdf(x.col(axis).maxCoeff()) <= 1 - tuning::least_tail) {
      maps.push_back(score_map(axis, law));
      name = "normal scores";
    } else {
      return nullptr;
    }
    law = maps.back().law;
    units[axis] = maps.back().unit;
  }
  if (maps.empty()) {
    return nullptr;
  }
  const auto apply = [maps](const Points& points) {
    Matrix scores = points;
    for (const AxisMap& each : maps) {
      scores.col(each.axis) = scores.col(each.axis).unaryExpr(each.apply);
    }
    return scores;
  };
  const auto carry = [maps](const Points& points, Matrix gradients) {
    for (const AxisMap& each : maps) {
      gradients.col(each.axis).array() *= points.col(each.axis).array().unaryExpr(
          [&](double at) { return each.stretch(at, each.apply(at)); });
    }
    return gradients;
  };
  return std::make_shared<const InputMap>(InputMap{
      name,
      measure.copula ? correlated_measure(mapped) : erase_measure(Independent(mapped.marginals)),
      apply,
      units,
      {},
      carry});
}

BQUAD_INLINE SharedMap decorrelated(const InputMap& map) {
  if (!map.measure.copula) {
    return nullptr;
  }
  std::vector<Marginal> marginals = map.measure.copula->marginals;
  std::vector<Index> axes;
  Vector means(map.measure.dimension);
  Vector sds = Vector::Ones(map.measure.dimension);
  for (Index axis = 0; axis < means.size(); ++axis) {
    if (is_correlated(map.measure.copula->correlation, axis)) {
      const LocalLaw& law = local_law(marginals[axis]);
      if (law.family != LocalLaw::Family::normal) {
        return nullptr;
      }
      axes.push_back(axis);
      means[axis] = law.location;
      sds[axis] = law.scale;
      marginals[axis] = marginal::normal(0, 1);
    }
  }
  const Eigensystem correlation =
      symmetric_eigensystem(map.measure.copula->correlation(axes, axes));
  const Vector roots = correlation.values.cwiseMax(epsilon).cwiseSqrt();
  const Vector scales = select_rows(sds, axes);
  const auto sandwich = [&](const Vector& outer, const Vector& inner) {
    return product(outer.asDiagonal() * correlation.vectors * inner.asDiagonal(), As::is,
                   correlation.vectors, As::transposed);
  };
  const Matrix whitening = sandwich(scales.cwiseInverse(), roots.cwiseInverse());
  // A row that lacks a slope along one correlated input loses them all.
  const auto carry = [axes, first = map.carry, colouring = sandwich(scales, roots)](
                         const Points& x, const Matrix& gradients) {
    Matrix carried = first(x, gradients);
    carried(Eigen::all, axes) = times(Matrix(carried(Eigen::all, axes)), colouring);
    return carried;
  };
  const auto apply = [=, first = map.apply,
                      centre = Vector(select_rows(means, axes))](const Points& x) {
    Matrix points = first(x);
    points(Eigen::all, axes) = times(centred(points(Eigen::all, axes), centre), whitening);
    return points;
  };
  return std::make_shared<const InputMap>(
      InputMap{"decorrelated " + (map.name.empty() ? "inputs" : map.name),
               erase_measure(Independent(marginals)),
               apply,
               map.units.cwiseProduct(sds),
               {},
               carry});
}

}  // namespace bquad::detail
