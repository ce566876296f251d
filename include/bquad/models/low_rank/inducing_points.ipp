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
    const Matrix step =
        Vector::Unit(inducing.cols(), axis).transpose().replicate(inducing.rows(), 1) * steps[axis];
    const Matrix difference =
        cross_covariance(kernel, x, inducing + step) - cross_covariance(kernel, x, inducing - step);
    gradient.col(axis) =
        difference.cwiseProduct(weights).colwise().sum().transpose() / (2 * steps[axis]);
  }
  return gradient;
}

BQUAD_INLINE double variational_loss(const AnyKernel& kernel, const Observations& data,
                                     const Matrix& inducing, const Vector& steps,
                                     Matrix* gradient) {
  const double scale = variances(kernel, data.x).mean();
  Matrix gram = lower_gram(kernel, inducing);
  gram.diagonal().array() += 1e-10 * scale;
  const CholeskyFactor factor(std::move(gram));
  if (!factor.succeeded()) {
    return infinity;
  }
  Matrix features = cross_covariance(kernel, data.x, inducing);
  solve_triangular_rows(factor.lower(), features);
  const Nugget noise{data, -std::log(scale), scale};
  const Vector precisions = (scale * noise.relative_noise()).cwiseInverse();
  const FeatureLoss fit = feature_likelihood(features, noise, gradient != nullptr);
  if (gradient != nullptr && is_finite(fit.loss)) {
    // With E the gradient in F, those in K(x, U) and K(U, U) are E L^-1 and -L'^-1 F'E L^-1 / 2.
    const Matrix in_cross =
        factor.finish_solve((fit.in_features - precisions.asDiagonal() * features).transpose());
    const Matrix in_gram = factor.finish_solve(times(in_cross, features).transpose());
    *gradient = inducing_gradient(kernel, data.x, inducing, in_cross.transpose(), steps) -
                inducing_gradient(kernel, inducing, inducing, in_gram, steps);
  }
  return fit.loss +
         precisions.dot(variances(kernel, data.x) - features.rowwise().squaredNorm()) / 2;
}

BQUAD_INLINE Matrix train_inducing_points(const AnyKernel& kernel, const Observations& data,
                                          const Matrix& start, const Progress& progress) {
  const Vector spreads = axis_spreads(data.x, start);
  const Vector units =
      spreads / std::pow(static_cast<double>(start.rows()), 1 / static_cast<double>(start.cols()));
  const Vector steps = 1e-4 * units;
  const auto flat = [](const Matrix& matrix) {
    return Vector(Vector::Map(matrix.data(), matrix.size()));
  };
  const auto points_at = [&](const Vector& moves) {
    return Matrix(start +
                  Matrix::Map(moves.data(), start.rows(), start.cols()) * units.asDiagonal());
  };
  const Objective objective = [&](const Vector& moves, Vector* gradient) {
    Matrix slopes;
    const double loss = variational_loss(kernel, data, points_at(moves), steps,
                                         gradient != nullptr ? &slopes : nullptr);
    if (slopes.size() > 0) {
      *gradient = flat(slopes * units.asDiagonal());
    }
    return loss;
  };
  const auto moves_to = [&](const Vector& corner) {
    return flat(-centred(start, corner) * units.cwiseInverse().asDiagonal());
  };
  const Box bounds{moves_to(data.x.colwise().minCoeff().transpose() + steps).cwiseMin(0),
                   moves_to(data.x.colwise().maxCoeff().transpose() - steps).cwiseMax(0)};
  return points_at(
      minimise(objective, bounds, Vector::Zero(start.size()), Bfgs{60}, 1e-2, progress).point);
}

}  // namespace bquad::detail
