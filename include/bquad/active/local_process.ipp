#pragma once

#include <bquad/active/constants.hpp>
#include <bquad/active/local_process.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/kernels/radial.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/optimise.hpp>
#include <cmath>
#include <stdexcept>

namespace bquad::detail {

/// A weak prior on the shape, which matters only while the rows are few: the lengthscales are
/// alike, and about the width of the region. Adds its gradient.
inline double shape_penalty(const Vector& logs, Index dimension, Vector* gradient) {
  const double mean = logs.head(dimension).mean();
  const Vector apart = (logs.head(dimension).array() - mean) / planning::sd_between_axes;
  const double off =
      (mean - std::log(4 * static_cast<double>(dimension)) / 2) / planning::sd_of_mean_length;
  if (gradient != nullptr) {
    gradient->head(dimension).array() +=
        apart.array() / planning::sd_between_axes +
        off / planning::sd_of_mean_length / static_cast<double>(dimension);
  }
  return (apart.squaredNorm() + square(off)) / 2;
}

/// The square of each input, and the sum of those. The sum's weight lets a curvature that all of
/// the inputs share be learned before the differences between them.
inline Matrix square_terms(const Matrix& x) {
  Matrix terms = Matrix::Zero(x.rows(), x.cols() + 1);
  for (Index axis = 0; axis < x.cols(); ++axis) {
    for (Index row = 0; row < x.rows(); ++row) {
      terms(row, axis) = square(x(row, axis)) / planning::shared_curvature;
      terms(row, x.cols()) += square(x(row, axis));
    }
  }
  return terms;
}

BQUAD_INLINE LocalProcess::LocalProcess(LocalRows rows, LocalShape shape, Index steps)
    : rows_(std::move(rows)), shape_(std::move(shape)) {
  const Index axes = dimension();
  const auto shaped = [&](double length, double trend, double noise) {
    Vector logs =
        Vector::Constant(axes + 4, std::log(length * std::sqrt(static_cast<double>(axes))));
    logs.tail(4) << std::log(trend), std::log(trend), std::log(noise), std::log(noise);
    return logs;
  };
  // Values that look like pure noise must not be taken to show that there is no signal.
  Box bounds{shaped(0.05, 0.1, 1e-11), shaped(30, 1e7, 1e2)};
  bounds.upper[axes + 2] = -1;
  const Objective objective = [&](const Vector& logs, Vector* gradient) {
    shape_.logs = logs;
    const double loss = condition();
    if (gradient != nullptr && is_finite(loss)) {
      *gradient = loss_gradient();
    }
    return loss;
  };
  Vector start = shape_.logs.size() > 0 ? shape_.logs : shaped(1.5, 1, 1e-4);
  if (steps > 0) {
    // The loss is flat in the logarithm of a tiny noise, so a search could never leave one.
    Vector noisier = start;
    noisier.tail(2) = noisier.tail(2).cwiseMax(std::log(1e-4));
    if (noisier != start && objective(noisier, nullptr) < objective(start, nullptr)) {
      start = noisier;
    }
    const Minimum found =
        minimise(objective, bounds, start, Bfgs{steps}, planning::negligible_gain);
    start = found.point;
    // Lengthscales below the rows' spacing can mimic noise, and no small step leads from there to
    // the noise itself. Once there are rows enough to tell, they must be clearly likelier.
    if (rows_.y.size() > 5 * quadratic_terms(axes) && start.head(axes).mean() < 0) {
      Vector smooth = start;
      smooth.head(axes) = bounds.upper.head(axes).array() - 1;
      smooth[axes + 2] = bounds.upper[axes + 2];
      if (objective(smooth, nullptr) < found.loss + planning::clear_gain) {
        start = smooth;
      }
    }
  }
  for (int trial = 0; !is_finite(objective(start, nullptr)); ++trial) {
    require<std::runtime_error>(trial < 20, "no model could be fitted to the values");
    start[axes + 2] += 2;
  }
}

BQUAD_INLINE double LocalProcess::condition() {
  const Vector values = shape_.logs.unaryExpr([](double log) { return std::exp(log); });
  const Vector lengths = values.head(dimension());
  using Kernel = LocalShape::Kernel;
  radial_ = shape_.kernel == Kernel::rbf        ? AnyKernel(Rbf(lengths), dimension())
            : shape_.kernel == Kernel::matern52 ? AnyKernel(Matern52(lengths), dimension())
                                                : AnyKernel(Matern32(lengths), dimension());
  linear_ = values[dimension()];
  quadratic_ = values[dimension() + 1];
  noise_ = values[dimension() + 2];
  scaled_noise_ = values[dimension() + 3];
  Matrix matrix = prior_covariance(rows_.x, rows_.x);
  matrix.diagonal().array() += planning::jitter * matrix.diagonal().array() + noise_ +
                               scaled_noise_ * rows_.noise_scales.array().square();
  factor_ = CholeskyFactor(std::move(matrix));
  if (!factor_.succeeded()) {
    return loss_ = infinity;
  }
  solved_ = factor_.solve(rows_.y);
  const auto size = static_cast<double>(rows_.y.size());
  amplitude_ = std::max(rows_.y.dot(solved_) / size, square(square(epsilon)));
  return loss_ = (size * std::log(amplitude_) + factor_.log_determinant()) / 2 +
                 shape_penalty(shape_.logs, dimension(), nullptr);
}

BQUAD_INLINE Vector LocalProcess::loss_gradient() const {
  // d loss = sum(W * dC)/2, with W = C^-1 - a a'/v.
  Matrix weights = factor_.inverse();
  add_outer_product(weights, solved_, As::is, -1 / amplitude_);
  mirror_lower(weights);
  Vector gradient(shape_.logs.size());
  gradient.tail(2) << noise_ * weights.trace(),
      scaled_noise_ * weights.diagonal().dot(rows_.noise_scales.cwiseAbs2());
  weights.diagonal() *= 1 + planning::jitter;
  const Eigen::ArrayXXd linear = products(rows_.x, rows_.x);
  gradient[dimension()] =
      linear_ * (weights.array() * (linear + planning::constant_variance)).sum();
  gradient[dimension() + 1] =
      quadratic_ * (weights.array() *
                    (quadratic_covariance(rows_.x, rows_.x, linear) + planning::constant_variance))
                       .sum();
  gradient.head(dimension()) = gram_gradient(radial_, rows_.x, weights)
                                   .cwiseProduct(values_of(radial_.parameters()))
                                   .tail(dimension());
  gradient /= 2;
  shape_penalty(shape_.logs, dimension(), &gradient);
  return gradient;
}

BQUAD_INLINE Eigen::ArrayXXd LocalProcess::products(const Matrix& a, const Matrix& b) const {
  return product(a, As::is, b, As::transposed) / static_cast<double>(dimension());
}

BQUAD_INLINE Eigen::ArrayXXd LocalProcess::quadratic_covariance(
    const Matrix& a, const Matrix& b, const Eigen::ArrayXXd& linear) const {
  if (shape_.is_additive) {
    return products(square_terms(a), square_terms(b));
  }
  return linear.square();
}

BQUAD_INLINE double LocalProcess::constant_variance() const {
  return planning::constant_variance * (1 + linear_ + quadratic_);
}

BQUAD_INLINE Matrix LocalProcess::prior_covariance(const Matrix& a, const Matrix& b) const {
  Matrix matrix = cross_covariance(radial_, a, b);
  const Eigen::ArrayXXd linear = products(a, b);
  matrix.array() +=
      constant_variance() + linear_ * linear + quadratic_ * quadratic_covariance(a, b, linear);
  return matrix;
}

BQUAD_INLINE double LocalProcess::misfit_of(const Vector& y) const {
  return static_cast<double>(y.size()) * std::log(factor_.whiten(y).norm() + square(epsilon));
}

BQUAD_INLINE double LocalProcess::noise_variance(double doubt) const {
  return amplitude_ * (noise_ + scaled_noise_ * square(doubt));
}

BQUAD_INLINE Vector LocalProcess::mean_at(const Matrix& x) const {
  const auto axes = static_cast<double>(dimension());
  Vector means = kernel_times(radial_, x, rows_.x, solved_) +
                 times(x, linear_ / axes * transpose_times(rows_.x, solved_));
  if (shape_.is_additive) {
    means +=
        times(square_terms(x), quadratic_ / axes * transpose_times(square_terms(rows_.x), solved_));
  } else {
    const Matrix curvature =
        quadratic_ / square(axes) * transpose_times(rows_.x, solved_.asDiagonal() * rows_.x);
    means += times(x, curvature).cwiseProduct(x).rowwise().sum();
  }
  return means.array() + constant_variance() * solved_.sum();
}

BQUAD_INLINE Vector LocalProcess::sd_at(const Matrix& x) const {
  const auto axes = static_cast<double>(dimension());
  const Vector linear = x.rowwise().squaredNorm() / axes;
  Vector variances = linear.cwiseAbs2();
  if (shape_.is_additive) {
    const Matrix terms = square_terms(x);
    variances = terms.rowwise().squaredNorm() / axes;
  }
  variances = 1 + constant_variance() + linear_ * linear.array() + quadratic_ * variances.array();
  for_each_range(0, x.rows(), 256, [&](Index first, Index size) {
    Matrix white = prior_covariance(x.middleRows(first, size), rows_.x);
    solve_triangular_rows(factor_.lower(), white);
    variances.segment(first, size) -= white.rowwise().squaredNorm();
  });
  return (amplitude_ * variances.cwiseMax(0)).cwiseSqrt();
}

BQUAD_INLINE Matrix LocalProcess::covariance(const Matrix& x) const {
  Matrix matrix = prior_covariance(x, x);
  add_outer_product(matrix, factor_.whiten(prior_covariance(rows_.x, x)), As::transposed, -1);
  mirror_lower(matrix);
  return amplitude_ * matrix;
}

BQUAD_INLINE Vector LocalProcess::influences(const Matrix& x, const Vector& weights) const {
  return factor_.solve(times(prior_covariance(rows_.x, x), weights));
}

BQUAD_INLINE Prediction LocalProcess::leave_one_out() const {
  const Vector precisions = factor_.inverse().diagonal();
  return {rows_.y - solved_.cwiseQuotient(precisions),
          (amplitude_ * precisions.cwiseInverse()).cwiseSqrt()};
}

BQUAD_INLINE Vector LocalProcess::forecasts() const {
  const Matrix white = factor_.whiten(rows_.y);
  return tabulate(white.rows(),
                  [&](Index i) { return rows_.y[i] - factor_.lower()(i, i) * white(i, 0); });
}

BQUAD_INLINE void LocalProcess::expect(const Matrix& x) {
  if (x.rows() == 0) {
    return;
  }
  const double amplitude = amplitude_;
  *this = LocalProcess({stack_rows(rows_.x, x), join(rows_.y, mean_at(x)),
                        join(rows_.noise_scales, Vector::Zero(x.rows()))},
                       shape_, 0);
  amplitude_ = amplitude;
}

BQUAD_INLINE LocalProcess best_local_process(const LocalRows& rows, const LocalShape& shape,
                                             std::initializer_list<LocalShape::Kernel> kernels,
                                             Index steps) {
  LocalProcess best;
  for (const LocalShape::Kernel kernel : kernels) {
    LocalProcess process(
        rows, {kernel, kernel == shape.kernel ? shape.logs : Vector(), shape.is_additive}, steps);
    if (process.loss() < best.loss()) {
      best = std::move(process);
    }
  }
  return best;
}

}  // namespace bquad::detail
