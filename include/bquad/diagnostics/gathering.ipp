#pragma once

#include <algorithm>
#include <bquad/core/finite.hpp>
#include <bquad/core/random.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/diagnostics/design.hpp>
#include <bquad/diagnostics/gathering.hpp>
#include <bquad/numerics/algebra/cholesky.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

/// Spearman's correlation between the values and the distance within which a row has an eighth of
/// the others. That follows a posterior with a bend or several peaks, as a distance from the mean
/// would not.
inline double correlation_with_remoteness(const Matrix& points, const Vector& values) {
  const Index rank = std::max<Index>(points.rows() / 8, 3);
  Matrix pairs(points.rows(), 2);
  for (Index row = 0; row < points.rows(); ++row) {
    Vector distances = squared_distances(points, points.row(row).transpose());
    std::nth_element(distances.data(), distances.data() + rank,
                     distances.data() + distances.size());
    pairs(row, 0) = distances[rank];
    pairs(row, 1) = values[row];
  }
  const Matrix ranks = standard_ranks(pairs);
  return dot(column_of(ranks, 0), column_of(ranks, 1), ranks.rows()) /
         static_cast<double>(points.rows());
}

BQUAD_INLINE std::vector<Warning> gathering_warnings(const Matrix& points,
                                                     const Vector& log_likelihoods) {
  constexpr Index most_rows = 512;
  std::vector<Index> rows = random_subset(points.rows(), std::min(points.rows(), most_rows), 0);
  std::erase_if(rows, [&](Index row) { return !is_finite(log_likelihoods[row]); });
  const Index dimension = points.cols();
  if (std::ssize(rows) < 4 * (dimension + 2)) {
    return {};
  }
  const auto count = static_cast<double>(rows.size());
  Matrix offsets = select_rows(points, rows);
  const double second_moment = offsets.squaredNorm() / count;
  offsets = centred(offsets, centroid_of(offsets));
  Matrix covariance = Matrix::Zero(dimension, dimension);
  add_outer_product(covariance, offsets, As::transposed, 1 / count);
  const CholeskyFactor factor(std::move(covariance));
  if (!factor.succeeded()) {
    return {};
  }
  // Draws of the prior gather too, whatever the values. So the rows' Gaussian must diverge from the
  // prior, by this many nats more than twice what sampling alone gives.
  constexpr double least_divergence = 0.25;
  const double divergence =
      (second_moment - static_cast<double>(dimension) - factor.log_determinant()) / 2;
  if (divergence <
      least_divergence + static_cast<double>(dimension * (dimension + 3)) / (2 * count)) {
    return {};
  }
  solve_triangular_rows(factor.lower(), offsets);
  // Clear, and three times what chance gives.
  const double least_correlation = std::max(0.3, 3 / std::sqrt(count));
  if (correlation_with_remoteness(offsets, select_rows(log_likelihoods, rows)) <
      least_correlation) {
    return {};
  }
  return {{"wrong_sign",
           "The rows gather where the values are least, but those of a chain or a search gather "
           "where a log-likelihood is greatest. If the values are a chi-square, ln Z is wrong: "
           "multiply them by -1/2. If they are minus a log-likelihood, change their sign."}};
}

}  // namespace bquad::detail
