#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/kernels/matrices/low_rank.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/models/low_rank/inducing_points.hpp>
#include <bquad/models/low_rank/likelihood.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE Matrix InducingSet::features(const AnyKernel& kernel, const Points& x) const {
  Matrix values(x.rows(), points.rows());
  kernel.tile(x, points, values);
  solve_triangular_rows(factor, values);
  return values;
}

BQUAD_INLINE InducingSet choose_inducing_points(const AnyKernel& kernel, const Matrix& pool,
                                                Index count, double resolution) {
  PivotedCholesky cholesky = gram_factor(kernel, pool, resolution);
  // Small blocks stay near the greedy choice, which spreads the points best.
  while (cholesky.grow(std::min(count - cholesky.rank(), 1 + count / 16))) {
  }
  require(cholesky.rank() > 0, "the kernel's variance is 0 at every candidate inducing point");
  return {select_rows(pool, cholesky.pivots()), select_rows(cholesky.factor(), cholesky.pivots())};
}

/// The gradient of sum(weights * K(x, U)) in U, by central differences: one pair of kernel matrices
/// serves all the points on an axis.
inline Matrix inducing_gradient(const AnyKernel& kernel, const Matrix& x, const Matrix& inducing,
                                const Matrix& weights, const Vector& steps) {
  Matrix gradient(inducing.rows(), inducing.cols());
  for (Index axis = 0; axis < inducing.cols(); ++axis) {
    const auto moved = [&](double step) {
      Matrix points = inducing;
      for (Index row = 0; row < points.rows(); ++row) {
        points(row, axis) += step;
      }
      return cross_covariance(kernel, x, points);
    };
    const Matrix difference = plus_multiple(moved(steps[axis]), -1, moved(-steps[axis]));
    set_column(gradient, axis, column_products(difference, weights) / (2 * steps[axis]));
  }
  return gradient;
}

BQUAD_INLINE double variational_loss(const AnyKernel& kernel, const Observations& data,
                                     const Matrix& inducing, const Vector& steps,
                                     Matrix* gradient) {
  const double scale = variances(kernel, data.x).mean();
  Matrix gram = lower_gram(kernel, inducing);
  add_to_diagonal(gram, 1e-10 * scale);
  const CholeskyFactor factor(std::move(gram));
  if (!factor.succeeded()) {
    return infinity;
  }
  Matrix features = cross_covariance(kernel, data.x, inducing);
  solve_triangular_rows(factor.lower(), features);
  const Nugget noise{data, -std::log(scale), scale};
  const Vector precisions = reciprocals_of(scale * noise.relative_noise());
  const FeatureLoss fit = feature_likelihood(features, noise, gradient != nullptr);
  if (gradient != nullptr && is_finite(fit.loss)) {
    // With E the gradient in F, those in K(x, U) and K(U, U) are E L^-1 and -L'^-1 F'E L^-1 / 2.
    const Matrix in_cross = factor.finish_solve(
        transposed(plus_multiple(fit.in_features, -1, scaled_rows(features, precisions))));
    const Matrix in_gram = factor.finish_solve(transposed(times(in_cross, features)));
    *gradient =
        plus_multiple(inducing_gradient(kernel, data.x, inducing, transposed(in_cross), steps), -1,
                      inducing_gradient(kernel, inducing, inducing, in_gram, steps));
  }
  const Vector unexplained = variances(kernel, data.x) - row_products(features, features);
  return fit.loss + precisions.dot(unexplained) / 2;
}

BQUAD_INLINE Matrix train_inducing_points(const AnyKernel& kernel, const Observations& data,
                                          const Matrix& start, const Progress& progress) {
  const Vector spreads = axis_spreads(data.x, start);
  const Vector units =
      spreads / std::pow(static_cast<double>(start.rows()), 1 / static_cast<double>(start.cols()));
  const Vector steps = 1e-4 * units;
  const auto points_at = [&](const Vector& moves) {
    return plus_multiple(
        start, 1, scaled_columns(matrix_from(moves.data(), start.rows(), start.cols()), units));
  };
  const Objective objective = [&](const Vector& moves, Vector* gradient) {
    Matrix slopes;
    const double loss = variational_loss(kernel, data, points_at(moves), steps,
                                         gradient != nullptr ? &slopes : nullptr);
    if (slopes.size() > 0) {
      *gradient = entries_of(scaled_columns(slopes, units));
    }
    return loss;
  };
  const Box box = bounding_box(data.x);
  const auto moves_to = [&](const Vector& corner, double lowest, double highest) {
    return entries_of(tabulate(start.rows(), start.cols(), [&](Index row, Index axis) {
      return std::clamp((corner[axis] - start(row, axis)) / units[axis], lowest, highest);
    }));
  };
  const Box bounds{moves_to(box.lower + steps, -infinity, 0),
                   moves_to(box.upper - steps, 0, infinity)};
  return points_at(
      minimise(objective, bounds, Vector::Zero(start.size()), Bfgs{60}, 1e-2, progress).point);
}

}  // namespace bquad::detail
