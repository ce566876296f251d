#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/measures/gaussian.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/functions/simd.hpp>
#include <bquad/operators/closed_forms/gaussian_terms.hpp>
#include <memory>
#include <stdexcept>

namespace bquad::detail {

BQUAD_INLINE Vector correlated_means(const GaussianSum& sum, const Matrix& covariance,
                                     const Matrix& offsets) {
  Vector z = Vector::Zero(offsets.rows());
  for (Index term = 0; term < sum.weights.size(); ++term) {
    const Vector rates = copy_of_row(sum.rates, term);
    Matrix widened = tabulate(rates.size(), rates.size(), [&](Index i, Index j) {
      return 2 * rates[i] * covariance(i, j) * rates[j];
    });
    add_to_diagonal(widened, 1);
    const CholeskyFactor factor(std::move(widened));
    require<std::range_error>(
        factor.succeeded(),
        "the lengthscales are too short beside the covariance for double precision");
    Matrix white = scaled_columns(offsets, rates);
    solve_triangular_rows(factor.lower(), white);
    Vector exponents = row_products(white, white);
    const double log_root = factor.log_determinant() / 2;
    simd::transform(exponents.data(), exponents.size(), exponents.data(),
                    [&](simd::Pack squares) { return simd::exp_negative(-(squares + log_root)); });
    add_multiple(z.data(), sum.weights[term], exponents.data(), z.size());
  }
  return z;
}

BQUAD_INLINE GaussianTermMeans::GaussianTermMeans(GaussianSum sum, const AnyMeasure& measure,
                                                  const TermFormulas& formulas)
    : sum_(std::move(sum)),
      formulas_(formulas),
      components_(measure.components.empty() ? std::vector{measure} : measure.components),
      shares_(measure.components.empty() ? Vector::Constant(1, 1) : measure.shares) {
  const double* const weights = sum_.weights.data();
  heaviest_ = std::max_element(weights, weights + sum_.weights.size()) - weights;
}

BQUAD_INLINE bool GaussianTermMeans::serves(const AnyMeasure& measure) {
  return measure.factors() || measure.gaussian || !measure.components.empty();
}

BQUAD_INLINE double GaussianTermMeans::variance() const { return sum_.weights.sum(); }

BQUAD_INLINE Vector GaussianTermMeans::at(const Points& x) const {
  Vector z = Vector::Zero(x.rows());
  for (Index c = 0; c < shares_.size(); ++c) {
    const AnyMeasure& part = components_[c];
    const Vector means = part.gaussian && !part.factors()
                             ? formulas_.correlated(sum_, part.gaussian->covariance(),
                                                    centred(x, part.gaussian->mean()))
                             : product_means(part, x);
    add_multiple(z.data(), shares_[c], means.data(), z.size());
  }
  return z;
}

BQUAD_INLINE double GaussianTermMeans::total() const {
  double total = 0;
  for (Index a = 0; a < shares_.size(); ++a) {
    for (Index b = 0; b <= a; ++b) {
      total +=
          (a == b ? 1 : 2) * shares_[a] * shares_[b] * cross_total(components_[a], components_[b]);
    }
  }
  return total;
}

BQUAD_INLINE double GaussianTermMeans::error() const {
  double error = sum_.error;
  for (Index c = 0; c < shares_.size(); ++c) {
    const AnyMeasure& part = components_[c];
    for (Index axis = 0; axis < part.dimension; ++axis) {
      error += shares_[c] * (part.factors() ? formulas_.error(law(part, axis), terms(axis),
                                                              sum_.weights / variance())
                                            : 2 * closed_form_error);
    }
  }
  // Cross terms between unlike laws come from quadrature even where the means do not.
  const bool numerical_cross_terms = shares_.size() > 1 && !components_.front().gaussian;
  return variance() * (error + (numerical_cross_terms ? 1e-13 : 0));
}

BQUAD_INLINE const LocalLaw& GaussianTermMeans::law(const AnyMeasure& part, Index axis) {
  return local_law(part.marginals[axis]);
}

BQUAD_INLINE LineTerms GaussianTermMeans::terms(Index axis) const {
  return {copy_of_column(sum_.rates, axis), sum_.rates(heaviest_, axis)};
}

BQUAD_INLINE Vector GaussianTermMeans::product_means(const AnyMeasure& part,
                                                     const Points& x) const {
  Vector z(x.rows());
  const double work = 4 * static_cast<double>(sum_.rates.size());
  parallel_ranges(x.rows(), 128, work, [&](Index first, Index size) {
    Matrix products = Matrix::Constant(size, sum_.weights.size(), 1);
    for (Index axis = 0; axis < x.cols(); ++axis) {
      const LocalLaw& line = law(part, axis);
      const Vector offsets =
          tabulate(size, [&](Index i) { return x(first + i, axis) - line.location; });
      multiply_entries(products.data(), formulas_.means(line, terms(axis), offsets).data(),
                       products.size());
    }
    std::copy_n(times(products, sum_.weights).data(), size, z.data() + first);
  });
  return z;
}

BQUAD_INLINE double GaussianTermMeans::cross_total(const AnyMeasure& a, const AnyMeasure& b) const {
  if (a.gaussian && b.gaussian && !(a.factors() && b.factors())) {
    Matrix covariance = a.gaussian->covariance();
    add_multiple(covariance.data(), 1, b.gaussian->covariance().data(), covariance.size());
    return formulas_.correlated(sum_, covariance,
                                centred(transposed(a.gaussian->mean()), b.gaussian->mean()))[0];
  }
  Vector products = sum_.weights;
  for (Index axis = 0; axis < a.dimension; ++axis) {
    multiply_entries(products.data(),
                     formulas_.totals(law(a, axis), law(b, axis), terms(axis)).data(),
                     products.size());
  }
  return products.sum();
}

BQUAD_INLINE KernelMeans gaussian_term_means(const char* method, GaussianSum sum,
                                             const AnyMeasure& measure,
                                             const TermFormulas& formulas) {
  const auto means = shared_new<const GaussianTermMeans>(std::move(sum), measure, formulas);
  return {.method = method,
          .at = [means](const Points& x) { return means->at(x); },
          .total = Lazy<double>([means] { return means->total(); }),
          .error = Lazy<double>([means] { return means->error(); }),
          .scale = means->variance()};
}

}  // namespace bquad::detail
