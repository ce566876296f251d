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
  return rows_where(std::ssize(term), [&](Index axis) { return term[axis] != 0; });
}

BQUAD_INLINE PolynomialBases marginal_bases(const AnyMeasure& measure, Index most_degree) {
  const Matrix points = measure.factors() ? Matrix() : typical_points(measure, 4 * coverage_probes);
  PolynomialBases bases;
  for (Index axis = 0; axis < measure.dimension; ++axis) {
    const Marginal* law = measure.marginal(axis);
    bases.emplace_back(
        law != nullptr ? DiscreteLaw(*law) : DiscreteLaw(copy_of_column(points, axis)),
        most_degree);
  }
  return bases;
}

BQUAD_INLINE Vector term_values(const Term& term, const std::vector<Matrix>& tables) {
  Vector values = Vector::Ones(tables.front().rows());
  for (std::size_t axis = 0; axis < term.size(); ++axis) {
    if (term[axis] > 0) {
      multiply_entries(values.data(), column_of(tables[axis], term[axis]), values.size());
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
    each.push_back(bases_[axis].at(copy_of_column(x, axis), highest_[axis]));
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
      const Matrix among =
          select_rows(transposed(select_rows(measure.copula->correlation, axes)), axes);
      if (count_where(among.size(), [&](Index i) { return among.data()[i] != 0; }) ==
          among.rows()) {
        found.values[k] = exact.values[k];
        set_row(found.deviations, k, Vector::Zero(found.deviations.cols()));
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
    set_column(each, r, feature_sums(*this, sets[r].points, sets[r].weights));
  }
  Matrix deviations = less_row_means(each);
  deviations *= each.cols() > 1 ? std::sqrt(replicate_spread_weight(each.cols())) : 0;
  return {measure.samples ? "analytic" : "qmc", row_sums(each) / static_cast<double>(each.cols()),
          deviations};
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
          tabulate(nodes[axis],
                   [&](Index i) { return lattice.offset(axis, static_cast<double>(i)); }),
          highest_[axis], lattice.origin[axis]);
    };
    const Matrix moments =
        transpose_times(table(1), times(matrix_from(masses.data(), nodes[1], nodes[0]), table(0)));
    return tabulate(size(), [&](Index k) { return moments(terms_[k][1], terms_[k][0]); });
  };
  const Lattice coarse = covering_box(measure, 0).with_cells({cells(0), cells(1)});
  const Vector values = means_on(coarse.refined());
  return {"fft", values, plus_multiple(values, -1, means_on(coarse))};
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
    const Matrix deviations =
        matrix_from(join(entries_of(scaled_rows(whole.deviations, own.values)),
                         entries_of(scaled_rows(own.deviations, whole.values)))
                        .data(),
                    size(), whole.deviations.cols() + own.deviations.cols());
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
    const Matrix weights = tabulate(law.weights.size(), 2, [&](Index node, Index column) {
      return law.weights[node] * (column == 0 ? 1 : 1 - law.outermost[node]);
    });
    moments.push_back(
        transpose_times(weights, bases_[axis].at(law.nodes, highest_[axis], law.location)));
  }
  const Matrix both = products(moments);
  const Vector values = copy_of_row(both, 0);
  return {"analytic", values, plus_multiple(values, -1, copy_of_row(both, 1))};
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
      const double part = square(coefficients[k]);
      variances(axis, 0) += axes.size() == 1 ? part : 0;
      variances(axis, 1) += part;
      variances(axis, 2) += part / static_cast<double>(axes.size());
    }
  }
  const double whole = copy_of_column(variances, 2).sum();
  transform_entries(variances, [&](double part) { return whole > 0 ? part / whole : part; });
  return variances;
}

BQUAD_INLINE Matrix PolynomialTrend::products(const std::vector<Matrix>& tables) const {
  Matrix values(tables.front().rows(), size());
  for (Index column = 0; column < size(); ++column) {
    set_column(values, column, term_values(terms_[column], tables));
  }
  return values;
}

}  // namespace bquad::detail
