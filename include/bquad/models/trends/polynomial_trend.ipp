#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/models/trends/polynomial_trend.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/operators/grid/lattice.hpp>
#include <bquad/operators/point_sums.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

inline std::vector<Index> inputs_of(const Term& term) {
  std::vector<Index> axes = every_row(std::ssize(term));
  std::erase_if(axes, [&](Index axis) { return term[axis] == 0; });
  return axes;
}

BQUAD_INLINE PolynomialBases marginal_bases(const AnyMeasure& measure, Index most_degree) {
  const Matrix points = measure.factors() ? Matrix() : typical_points(measure, 4 * coverage_probes);
  PolynomialBases bases;
  for (Index axis = 0; axis < measure.dimension; ++axis) {
    const Marginal* law = measure.marginal(axis);
    bases.emplace_back(law != nullptr ? DiscreteLaw(*law) : DiscreteLaw(points.col(axis)),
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
  if (measure.factors()) {
    return product_means(measure.marginals);
  }
  if (measure.region) {
    return region_means(measure);
  }
  if (!measure.parts.empty()) {
    return joint_means(measure);
  }
  FeatureMeans found = sampled_means(measure);
  if (measure.copula) {  // a term whose own inputs are uncorrelated needs no sampling
    const FeatureMeans exact = product_means(measure.copula->marginals);
    for (Index k = 0; k < size(); ++k) {
      const std::vector<Index> axes = inputs_of(terms_[k]);
      if ((measure.copula->correlation(axes, axes).array() != 0).count() == std::ssize(axes)) {
        found.values[k] = exact.values[k];
        found.deviations.row(k).setZero();
        found.deviations(k, 0) = exact.deviations(k, 0);
      }
    }
  }
  return found;
}

BQUAD_INLINE FeatureMeans PolynomialTrend::sampled_means(const AnyMeasure& measure) const {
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

BQUAD_INLINE FeatureMeans PolynomialTrend::region_means(const AnyMeasure& measure) const {
  // The lattice is exact up to its stencil's degree. Beyond that it takes 4 cells for each.
  const auto cells = [&](Index axis) {
    return highest_[axis] < Lagrange::width ? 16 : 4 * highest_[axis];
  };
  const auto means_on = [&](const Lattice& lattice) {
    const Vector masses = lattice_masses(measure, lattice);
    const Shape nodes = lattice.nodes();
    const auto table = [&](Index axis) {
      return bases_[axis].at(
          Vector::LinSpaced(nodes[axis], lattice.offset(axis, 0),
                            lattice.offset(axis, static_cast<double>(nodes[axis] - 1))),
          highest_[axis], lattice.origin[axis]);
    };
    const Matrix moments =
        transpose_times(table(1), times(Matrix::Map(masses.data(), nodes[1], nodes[0]), table(0)));
    Vector values(size());
    std::transform(terms_.begin(), terms_.end(), values.begin(),
                   [&](const Term& term) { return moments(term[1], term[0]); });
    return values;
  };
  const Lattice coarse = covering_box(measure, 0).with_cells({cells(0), cells(1)});
  const Vector values = means_on(coarse.refined());
  return {"fft", values, values - means_on(coarse)};
}

BQUAD_INLINE FeatureMeans PolynomialTrend::joint_means(const AnyMeasure& measure) const {
  FeatureMeans whole{"", Vector::Ones(size()), Matrix(size(), 0)};
  for (std::size_t part = 0; part < measure.parts.size(); ++part) {
    PolynomialBases bases;
    std::vector<Term> terms(terms_.size());
    for (const Index axis : measure.part_axes[part]) {
      bases.push_back(bases_[axis]);
      for (std::size_t k = 0; k < terms.size(); ++k) {
        terms[k].push_back(terms_[k][axis]);
      }
    }
    const FeatureMeans own = PolynomialTrend(bases, terms, 0).means(measure.parts[part]);
    Matrix deviations(size(), whole.deviations.cols() + own.deviations.cols());
    deviations << own.values.asDiagonal() * whole.deviations,
        whole.values.asDiagonal() * own.deviations;
    whole = {part == 0 || whole.method == "analytic" ? own.method : whole.method,
             whole.values.cwiseProduct(own.values), deviations};
  }
  return whole;
}

BQUAD_INLINE FeatureMeans
PolynomialTrend::product_means(const std::vector<Marginal>& marginals) const {
  std::vector<Matrix> moments;  // with the outermost tails, and without them
  for (std::size_t axis = 0; axis < marginals.size(); ++axis) {
    const DiscreteLaw law(marginals[axis]);
    Matrix weights = law.weights.replicate(1, 2);
    weights.col(1).array() *= 1 - law.outermost.array();
    moments.push_back(
        transpose_times(weights, bases_[axis].at(law.nodes, highest_[axis], law.location)));
  }
  const Matrix both = products(moments).transpose();
  return {"analytic", both.col(0), both.col(0) - both.col(1)};
}

// The terms are orthonormal, so each adds its squared coefficient to the variance.
BQUAD_INLINE Matrix PolynomialTrend::variance_shares(const Vector& coefficients) const {
  Matrix variances = Matrix::Zero(std::ssize(bases_), 3);
  for (Index k = 0; k < size(); ++k) {
    const std::vector<Index> axes = inputs_of(terms_[k]);
    for (const Index axis : axes) {
      if (bases_[axis].is_categorical()) {  // indicators are not orthonormal
        return {};
      }
      variances.row(axis) +=
          square(coefficients[k]) *
          Eigen::RowVector3d(axes.size() == 1 ? 1 : 0, 1, 1 / static_cast<double>(axes.size()));
    }
  }
  const double whole = variances.col(2).sum();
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
