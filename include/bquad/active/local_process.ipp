#pragma once

#include <bquad/active/constants.hpp>
#include <bquad/active/local_process.hpp>
#include <bquad/core/numbers.hpp>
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
  const auto axes = static_cast<double>(dimension);
  const double mean = sum_of(dimension, [&](Index axis) { return logs[axis]; }) / axes;
  const double off = (mean - std::log(4 * axes) / 2) / planning::sd_of_mean_length;
  double penalty = square(off) / 2;
  for (Index axis = 0; axis < dimension; ++axis) {
    const double apart = (logs[axis] - mean) / planning::sd_between_axes;
    penalty += square(apart) / 2;
    if (gradient != nullptr) {
      (*gradient)[axis] +=
          apart / planning::sd_between_axes + off / planning::sd_of_mean_length / axes;
    }
  }
  return penalty;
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
    return tabulate(axes + 4, [&](Index i) {
      return std::log(i < axes ? length * std::sqrt(static_cast<double>(axes))
                               : (i < axes + 2 ? trend : noise));
    });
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
    const Vector noisier = greater_of(start, shaped(epsilon, epsilon, 1e-4));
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
      std::fill_n(smooth.data(), axes, bounds.upper[0] - 1);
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
  const Vector values = entrywise(shape_.logs, [](double log) { return std::exp(log); });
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
  for (Index i = 0; i < matrix.rows(); ++i) {
    matrix(i, i) +=
        planning::jitter * matrix(i, i) + noise_ + scaled_noise_ * square(rows_.noise_scales[i]);
  }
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
  const Vector diagonal = diagonal_of(weights);
  for (Index i = 0; i < diagonal.size(); ++i) {
    weights(i, i) *= 1 + planning::jitter;
  }
  const auto of_trend = [&, total = row_sums(weights).sum()](const Matrix& covariance) {
    return planning::constant_variance * total + column_products(weights, covariance).sum();
  };
  const Matrix linear = linear_covariance(rows_.x, rows_.x);
  const Numbers in_variances{
      linear_ * of_trend(linear),
      quadratic_ * of_trend(quadratic_covariance(rows_.x, rows_.x, linear)),
      noise_ * diagonal.sum(),
      scaled_noise_ * diagonal.dot(products_of(rows_.noise_scales, rows_.noise_scales))};
  const Vector in_kernel =
      products_of(gram_gradient(radial_, rows_.x, weights), values_of(radial_.parameters()));
  Vector gradient = join(in_kernel.tail(dimension()), in_variances.values()) / 2;
  shape_penalty(shape_.logs, dimension(), &gradient);
  return gradient;
}

BQUAD_INLINE Matrix LocalProcess::linear_covariance(const Matrix& a, const Matrix& b) const {
  return product(a, As::is, 1 / static_cast<double>(dimension()) * b, As::transposed);
}

BQUAD_INLINE Matrix LocalProcess::quadratic_covariance(const Matrix& a, const Matrix& b,
                                                       Matrix linear) const {
  if (shape_.is_additive) {
    return linear_covariance(square_terms(a), square_terms(b));
  }
  transform_entries(linear, [](double each) { return square(each); });
  return linear;
}

BQUAD_INLINE double LocalProcess::constant_variance() const {
  return planning::constant_variance * (1 + linear_ + quadratic_);
}

BQUAD_INLINE Matrix LocalProcess::prior_covariance(const Matrix& a, const Matrix& b) const {
  Matrix matrix = cross_covariance(radial_, a, b);
  Matrix linear = linear_covariance(a, b);
  transform_entries(matrix,
                    [constant = constant_variance()](double each) { return each + constant; });
  matrix = plus_multiple(std::move(matrix), linear_, linear);
  return plus_multiple(std::move(matrix), quadratic_,
                       quadratic_covariance(a, b, std::move(linear)));
}

BQUAD_INLINE double LocalProcess::misfit_of(const Vector& y) const {
  return static_cast<double>(y.size()) *
         std::log(Vector(factor_.whiten(y)).norm() + square(epsilon));
}

BQUAD_INLINE double LocalProcess::noise_variance(double doubt) const {
  return amplitude_ * (noise_ + scaled_noise_ * square(doubt));
}

BQUAD_INLINE Vector LocalProcess::mean_at(const Matrix& x) const {
  const auto axes = static_cast<double>(dimension());
  const auto by_terms = [&](const Matrix& terms, const Matrix& at_rows) -> Vector {
    return times(terms, transpose_times(at_rows, solved_));
  };
  const auto by_products = [&] {
    return row_products(times(x, transpose_times(rows_.x, scaled_rows(rows_.x, solved_ / axes))),
                        x);
  };
  Vector means =
      shifted(kernel_times(radial_, x, rows_.x, solved_), constant_variance() * solved_.sum());
  means += linear_ / axes * by_terms(x, rows_.x);
  means += quadratic_ / axes *
           (shape_.is_additive ? by_terms(square_terms(x), square_terms(rows_.x)) : by_products());
  return means;
}

BQUAD_INLINE Vector LocalProcess::sd_at(const Matrix& x) const {
  const auto axes = static_cast<double>(dimension());
  const Vector linear = squared_lengths(x) / axes;
  const Vector quadratic = shape_.is_additive ? Vector(squared_lengths(square_terms(x)) / axes)
                                              : products_of(linear, linear);
  Vector sds(x.rows());
  for_each_range(0, x.rows(), 256, [&](Index first, Index size) {
    Matrix white = prior_covariance(x.middleRows(first, size), rows_.x);
    solve_triangular_rows(factor_.lower(), white);
    for (Index i = first; const double explained : squared_lengths(white)) {
      const double prior =
          1 + constant_variance() + linear_ * linear[i] + quadratic_ * quadratic[i];
      sds[i++] = std::sqrt(amplitude_ * std::max(prior - explained, 0.0));
    }
  });
  return sds;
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

BQUAD_INLINE Vector LocalProcess::leave_one_out() const {
  return rows_.y - quotients_of(solved_, factor_.inverse_diagonal());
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

BQUAD_INLINE Vector Candidates::variances() const {
  return tabulate(covariance.rows(), [&](Index i) { return std::max(covariance(i, i), 0.0); });
}

BQUAD_INLINE Vector Candidates::squared_covariances(const Vector& weights) const {
  return column_products(scaled_rows(covariance, weights), covariance);
}

BQUAD_INLINE void Candidates::take(Index point, double noise_variance) {
  const Vector column = copy_of_column(covariance, point);
  add_product(covariance, column, As::is, column, As::transposed,
              -1 / (variances()[point] + noise_variance));
}

}  // namespace bquad::detail
