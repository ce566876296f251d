#pragma once

#include <algorithm>
#include <bquad/measures/point_sets.hpp>
#include <bquad/models/polynomial_trend.hpp>
#include <bquad/numerics/dense.hpp>
#include <bquad/operators/point_sums.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE PolynomialBases marginal_bases(const AnyMeasure& measure, Index most_degree) {
  const Matrix points = measure.factors() ? Matrix() : typical_points(measure, 4 * coverage_probes);
  PolynomialBases bases;
  for (Index axis = 0; axis < measure.dimension; ++axis) {
    bases.emplace_back(
        measure.factors() ? DiscreteLaw(measure.marginals[axis]) : DiscreteLaw(points.col(axis)),
        most_degree);
  }
  return bases;
}

BQUAD_INLINE Vector term_values(const Term& term, const std::vector<Matrix>& tables) {
  Vector values = Vector::Ones(tables.front().rows());
  for (std::size_t axis = 0; axis < term.size(); ++axis) {
    if (term[axis] > 0) {
      values.array() *= tables[axis].col(term[axis]).array();
    }
  }
  return values;
}

BQUAD_INLINE PolynomialTrend::PolynomialTrend(PolynomialBases bases, std::vector<Term> terms,
                                              double log_choices)
    : bases_(std::move(bases)),
      terms_(std::move(terms)),
      highest_(bases_.size()),
      log_choices_(log_choices) {
  for (const Term& term : terms_) {
    for (std::size_t axis = 0; axis < term.size(); ++axis) {
      highest_[axis] = std::max(highest_[axis], term[axis]);
    }
  }
}

BQUAD_INLINE std::string PolynomialTrend::name() const {
  return size() == 1 ? "constant" : text("polynomial with ", size(), " terms");
}

BQUAD_INLINE std::vector<Matrix> PolynomialTrend::tables(const Points& x) const {
  std::vector<Matrix> each;
  for (Index axis = 0; axis < x.cols(); ++axis) {
    each.push_back(bases_[axis].at(x.col(axis), highest_[axis]));
  }
  return each;
}

BQUAD_INLINE Matrix PolynomialTrend::features(const Points& x) const { return products(tables(x)); }

BQUAD_INLINE FeatureMeans PolynomialTrend::means(const AnyMeasure& measure) const {
  if (!measure.factors()) {
    const std::vector<WeightedPoints> sets = replicate_sets(measure, largest_point_set / 2, 0);
    Matrix each(size(), std::ssize(sets));
    for (Index r = 0; r < each.cols(); ++r) {
      each.col(r) = feature_sums(*this, sets[r].points, sets[r].weights);
    }
    const Vector values = each.rowwise().mean();
    return {measure.samples ? "analytic" : "qmc", values,
            (each.colwise() - values) *
                (each.cols() > 1 ? std::sqrt(replicate_spread_weight(each.cols())) : 0)};
  }
  std::vector<Matrix> moments;  // with the outermost tails, and without them
  for (Index axis = 0; axis < measure.dimension; ++axis) {
    const DiscreteLaw law(measure.marginals[axis]);
    Matrix weights = law.weights.replicate(1, 2);
    weights.col(1).array() *= 1 - law.outermost.array();
    moments.push_back(
        transpose_times(weights, bases_[axis].at(law.nodes, highest_[axis], law.location)));
  }
  const Matrix both = products(moments).transpose();
  return {"analytic", both.col(0), both.col(0) - both.col(1)};
}

// The terms are orthonormal, so each adds its squared coefficient to the variance.
BQUAD_INLINE Matrix PolynomialTrend::sobol_indices(const Vector& coefficients) const {
  Matrix variances = Matrix::Zero(std::ssize(bases_), 2);
  double whole = 0;
  for (Index k = 0; k < size(); ++k) {
    const auto inputs =
        std::count_if(terms_[k].begin(), terms_[k].end(), [](Index degree) { return degree > 0; });
    const double variance = inputs > 0 ? square(coefficients[k]) : 0;
    whole += variance;
    for (Index axis = 0; axis < variances.rows(); ++axis) {
      if (terms_[k][axis] > 0) {
        variances(axis, 0) += inputs == 1 ? variance : 0;
        variances(axis, 1) += variance;
      }
    }
  }
  return whole > 0 ? variances / whole : variances;
}

BQUAD_INLINE Matrix PolynomialTrend::products(const std::vector<Matrix>& tables) const {
  Matrix values(tables.front().rows(), size());
  for (Index column = 0; column < size(); ++column) {
    values.col(column) = term_values(terms_[column], tables);
  }
  return values;
}

}  // namespace bquad::detail
