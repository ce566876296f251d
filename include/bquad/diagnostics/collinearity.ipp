#pragma once

#include <algorithm>
#include <bquad/core/errors.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/diagnostics/collinearity.hpp>
#include <bquad/diagnostics/design.hpp>
#include <bquad/models/warnings.hpp>
#include <bquad/numerics/algebra/cholesky.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

/// With a mean of 0 and a variance of 1, or all zero if the values are equal.
inline Matrix standard_columns(Matrix values) {
  const Vector spreads = column_spreads(values);
  for (Index column = 0; column < values.cols(); ++column) {
    const double mean = values.col(column).mean();
    for (double& value : values.col(column)) {
      value = spreads[column] > 0 ? (value - mean) / spreads[column] : 0;
    }
  }
  return values;
}

/// The inputs, and then the part of each one's square that is no line in it.
inline Matrix with_bends(Matrix x) {
  x = standard_columns(std::move(x));
  const Index inputs = x.cols();
  Matrix terms(x.rows(), 2 * inputs);
  for (Index axis = 0; axis < inputs; ++axis) {
    double skew = 0;
    for (const double value : x.col(axis)) {
      skew += value * square(value) / static_cast<double>(x.rows());
    }
    const bool bends = rows_by_level(x.col(axis)).size() > 2;
    for (Index row = 0; row < x.rows(); ++row) {
      terms(row, axis) = x(row, axis);
      terms(row, inputs + axis) = bends ? x(row, axis) * (x(row, axis) - skew) : 0;
    }
  }
  return standard_columns(std::move(terms));
}

/// For each standardised column, the share of its variance that a regression on the others leaves.
inline Vector own_shares(const Matrix& terms) {
  constexpr double ridge = 1e-10;  // lets an exact relation be factored
  Matrix correlations = Matrix::Zero(terms.cols(), terms.cols());
  add_outer_product(correlations, terms, As::transposed, 1 / static_cast<double>(terms.rows()));
  for (Index column = 0; column < terms.cols(); ++column) {
    correlations(column, column) =
        correlations(column, column) > 0 ? correlations(column, column) + ridge : 1;
  }
  return reciprocals_of(CholeskyFactor(std::move(correlations)).inverse_diagonal());
}

BQUAD_INLINE Collinearity find_collinearity(const Matrix& x, const Matrix& probes) {
  // An input is determined if the others give it to a tenth of its sd, which random rows would do
  // with no more than this chance, and if the measure leaves it ten times as much sd.
  constexpr double greatest_share = 0.01;
  constexpr double chance = 1e-7;
  constexpr double least_ratio = 100;
  std::vector<double> unseen(x.cols());
  // For a straight relation, a monotone one, and one that turns.
  for (const auto terms_of : {standard_columns, standard_ranks, with_bends}) {
    const Index terms = (terms_of == with_bends ? 2 : 1) * x.cols();
    const auto freedom = static_cast<double>(std::min(x.rows(), probes.rows()) - terms);
    if (x.cols() < 2 || freedom < 2) {
      continue;
    }
    const double limit =
        std::min(greatest_share, std::pow(chance, 2 / freedom) *
                                     std::min(freedom / static_cast<double>(terms), 1.0));
    const Vector in_rows = own_shares(terms_of(x));
    if (in_rows.minCoeff() >= limit) {
      continue;
    }
    const Vector in_measure = own_shares(terms_of(probes));
    for (Index term = 0; term < terms; ++term) {
      const Index axis = term % x.cols();
      const bool varies = probes.col(axis).minCoeff() < probes.col(axis).maxCoeff();
      if (varies && in_rows[term] < limit && in_measure[term] > least_ratio * in_rows[term]) {
        unseen[axis] = std::max(unseen[axis], in_measure[term]);
      }
    }
  }
  Collinearity found;
  for (Index axis = 0; axis < x.cols(); ++axis) {
    if (unseen[axis] > 0) {
      found.axes.push_back(axis);
      found.unseen_share = std::max(found.unseen_share, unseen[axis]);
    }
  }
  return found;
}

BQUAD_INLINE std::vector<Warning> Collinearity::warnings(
    const std::vector<std::string>& input_names) const {
  if (axes.empty()) {
    return {};
  }
  std::string names;
  for (const Index axis : axes) {
    names += (names.empty() ? "" : ", ") + input_name(axis, input_names);
  }
  return {{"collinear_inputs",
           text("Some inputs move together in the rows but not in the measure: ", names,
                ". No row shows what happens when they part, so the interval was widened. Vary "
                "them separately, or give a measure that ties them.")}};
}

}  // namespace bquad::detail
