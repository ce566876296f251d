#pragma once

#include <algorithm>
#include <bquad/active/standard_prior.hpp>
#include <bquad/measures/point_sets.hpp>
#include <bquad/numerics/sobol.hpp>
#include <bquad/numerics/special.hpp>
#include <bquad/operators/point_sums.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE StandardPrior::StandardPrior(const AnyMeasure& prior)
    : prior_(prior), marginals_(prior.marginals) {
  if (prior.factors()) {
    return;
  }
  if (prior.gaussian) {
    factor_ = CholeskyFactor(prior.gaussian->covariance());
    return;
  }
  require<Unsupported>(static_cast<bool>(prior.density),
                       "log_evidence needs a prior with a density");
  const Box box = prior.support(1e-9);
  for (Index axis = 0; axis < prior.dimension; ++axis) {
    marginals_.push_back(marginal::uniform(box.lower[axis], box.upper[axis]));
    log_normaliser_ -= std::log(box.upper[axis] - box.lower[axis]);
  }
  if (!prior.has_normalised_density()) {
    normalise(box);
  }
}

BQUAD_INLINE Vector StandardPrior::to_user(Vector u) const {
  if (marginals_.empty()) {
    return prior_.gaussian->mean() + factor_.colour(u);
  }
  for (Index axis = 0; axis < u.size(); ++axis) {
    const LocalLaw& law = local_law(marginals_[axis]);
    u[axis] = law.location + (law.family == LocalLaw::Family::normal
                                  ? law.scale * u[axis]
                                  : law.quantile(inside_unit(normal_cdf(u[axis]))));
  }
  return u;
}

BQUAD_INLINE Vector StandardPrior::from_user(Vector x) const {
  if (marginals_.empty()) {
    return factor_.whiten(x - prior_.gaussian->mean());
  }
  for (Index axis = 0; axis < x.size(); ++axis) {
    const LocalLaw& law = local_law(marginals_[axis]);
    x[axis] = law.family == LocalLaw::Family::normal
                  ? (x[axis] - law.location) / law.scale
                  : normal_quantile(inside_unit(law.cdf(x[axis] - law.location)));
  }
  return x;
}

BQUAD_INLINE double StandardPrior::log_weight(const Vector& x) const {
  return std::log(prior_.mass) +
         (prior_.factors() || prior_.gaussian ? 0 : std::log(prior_.density(x)) - log_normaliser_);
}

BQUAD_INLINE double StandardPrior::inside_unit(double probability) {
  return std::clamp(probability, epsilon, 1 - epsilon);
}

BQUAD_INLINE void StandardPrior::normalise(const Box& box) {
  Vector means = Vector::Zero(8);
  for (Index r = 0; r < means.size(); ++r) {
    const Matrix points = sobol_points(32768, prior_.dimension, 0, r);
    for (Index row = 0; row < points.rows(); ++row) {
      means[r] +=
          prior_.density(box.lower +
                         (box.upper - box.lower).cwiseProduct(points.row(row).transpose())) /
          static_cast<double>(points.rows());
    }
  }
  require_some_mass(means.mean());
  log_normaliser_ = std::log(means.mean());
  variance_ =
      (means.array() / means.mean() - 1).square().sum() * replicate_spread_weight(means.size());
}

}  // namespace bquad::detail
