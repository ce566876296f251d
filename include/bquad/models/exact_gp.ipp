#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/models/exact_gp.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/algebra/eigensystem.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE double IntegralPosterior::statistical_variance() const {
  return std::max(model_variance, residual_variance);
}

BQUAD_INLINE double IntegralPosterior::variance() const {
  return statistical_variance() + numerical_variance;
}

BQUAD_INLINE Estimate with_integral(Estimate estimate, const IntegralPosterior& posterior) {
  estimate.mean = posterior.mean;
  estimate.sd = std::sqrt(posterior.variance());
  estimate.numerical_error = std::sqrt(posterior.numerical_variance);
  estimate.model_sd = std::sqrt(std::max(posterior.model_variance, 0.0));
  return estimate;
}

BQUAD_INLINE double operator_variance(double error, double weight_sum) {
  return error * (1 + 2 * weight_sum);
}

BQUAD_INLINE ExactGp::ExactGp(AnyKernel kernel, Observations data, Settings settings)
    : kernel_(std::move(kernel)),
      data_(std::move(data)),
      settings_(std::move(settings)),
      scale_(variances(kernel_, data_.x).mean()) {
  require(scale_ > 0 || settings_.noise.minCoeff() > 0, "the kernel's variance at the points is ",
          scale_, ", but must be positive");
  const double rounding = epsilon * static_cast<double>(data_.size());
  while (!factorise()) {
    settings_.jitter = std::max({10 * settings_.jitter, 8 * rounding, 1e-13});
    require(settings_.jitter < 1e-4, "the kernel ", kernel_.name(),
            " is not positive semi-definite at these points, but must be");
  }
  white_ = WhitenedData(*system_, data_);
  solved_values_ = system_->finish_solve(white_.residual);
  amplitude_ = settings_.amplitude > 0 ? settings_.amplitude
                                       : white_.residual.squaredNorm() / data_.degrees_of_freedom();
  if (settings_.leave_one_out) {
    const Vector ones = system_->finish_solve(white_.ones);
    const Vector inverse = system_->inverse_diagonal();
    const Vector precisions = tabulate(data_.size(), [&](Index i) {
      return std::max(inverse[i] - white_.mean_variance * square(ones[i]), epsilon / scale_);
    });
    residuals_ = tabulate(data_.size(), [&](Index i) { return solved_values_[i] / precisions[i]; });
    residual_sds_ =
        tabulate(data_.size(), [&](Index i) { return std::sqrt(amplitude_ / precisions[i]); });
  }
}

BQUAD_INLINE Prediction ExactGp::leave_one_out() const {
  return settings_.leave_one_out ? Prediction{data_.y - residuals_, residual_sds_} : Prediction{};
}

BQUAD_INLINE ExactGp::Conditioned ExactGp::conditioned(Matrix covariances,
                                                       Vector prior_variances) const {
  const Index count = covariances.cols();
  Conditioned found{system_->whiten(std::move(covariances)), Vector(count), Vector(count),
                    std::move(prior_variances)};
  for (Index j = 0; j < count; ++j) {
    const double* const white = column_of(found.white, j);
    found.unexplained[j] = 1 - dot(white, white_.ones.data(), data_.size());
    found.means[j] = dot(white, white_.residual.data(), data_.size()) + white_.mean;
    found.variances[j] = found.variances[j] - dot(white, white, data_.size()) +
                         white_.mean_variance * square(found.unexplained[j]);
  }
  return found;
}

BQUAD_INLINE IntegralPosterior ExactGp::integral(const Replicates& means) const {
  const Index n = data_.size();
  const Conditioned each = conditioned(means.z, means.totals);
  Matrix white_weights = times(each.white, means.shares);
  add_multiple(white_weights.data(), each.unexplained.dot(means.shares) * white_.mean_variance,
               white_.ones.data(), n);
  IntegralPosterior result{system_->finish_solve(std::move(white_weights))};
  const Vector& weights = result.weights;
  result.mean = each.means.dot(means.shares);
  result.model_variance = amplitude_ * each.variances.dot(means.shares);
  result.numerical_variance =
      amplitude_ *
          operator_variance(means.error, sum_of(n, [&](Index i) { return std::abs(weights[i]); })) +
      means.spread_weight *
          sum_of(each.means.size(), [&](Index r) { return square(each.means[r] - result.mean); });
  // The model's variance is too small where the function is rougher than elsewhere; these show
  // it.
  if (settings_.leave_one_out) {
    result.residual_variance =
        sum_of(n, [&](Index i) { return square(weights[i] * residuals_[i]); });
    // Noise at a fit's floor is only a safeguard, and is not in the values.
    const double floor = 1.25 * noise_floor(n) * scale_;
    const double safeguard = amplitude_ * sum_of(n, [&](Index i) {
                               return square(weights[i]) * std::min(settings_.noise[i], floor);
                             });
    result.model_variance -=
        std::clamp(safeguard, 0.0, std::max(0.95 * result.model_variance, 0.0));
    // Rounding errors are independent, so they add in quadrature, far below the bound.
    if (means.error < 64 * epsilon * scale_ && means.spread_weight == 0) {
      result.numerical_variance = amplitude_ * operator_variance(epsilon * scale_, weights.norm());
    }
  }
  return result;
}

BQUAD_INLINE IntegralPosterior ExactGp::weighted_sum(const WeightedPoints& set) const {
  return integral({kernel_times(kernel_, data_.x, set.points, set.weights),
                   Vector::Constant(1, kernel_quadratic_form(kernel_, set.points, set.weights)),
                   Vector::Ones(1)});
}

BQUAD_INLINE Vector ExactGp::mean_at(const Points& x) const {
  const Device* device = settings_.execution.device();
  const Execution execution =
      device != nullptr && device->serves(kernel_) ? settings_.execution : Execution();
  const Matrix offsets = kernel_product(execution, kernel_, x)(data_.x, solved_values());
  return tabulate(x.rows(), [&](Index row) { return offsets(row, 0) + white_.mean; });
}

BQUAD_INLINE Prediction ExactGp::predict(const Points& x) const {
  Prediction prediction{Vector(x.rows()), Vector(x.rows())};
  for_each_range(0, x.rows(), 256, [&](Index first, Index size) {
    const Points rows = x.middleRows(first, size);
    const Conditioned each =
        conditioned(cross_covariance(kernel_, data_.x, rows), variances(kernel_, rows));
    for (Index i = 0; i < size; ++i) {
      prediction.mean[first + i] = each.means[i];
      prediction.sd[first + i] = std::sqrt(amplitude_ * std::max(each.variances[i], 0.0));
    }
  });
  return prediction;
}

BQUAD_INLINE Matrix ExactGp::deviations(const Points& x, Index count, Random& random) const {
  const Conditioned each =
      conditioned(cross_covariance(kernel_, data_.x, x), Vector::Zero(x.rows()));
  Matrix covariance = lower_gram(kernel_, x);
  // The subtraction leaves errors of this size, which can make it indefinite.
  double jitter = 16 * epsilon * std::max(scale_, diagonal_of(covariance).maxCoeff());
  add_outer_product(covariance, each.white, As::transposed, -1);
  add_outer_product(covariance, each.unexplained, As::is, white_.mean_variance);
  while (is_finite(jitter)) {
    add_to_diagonal(covariance, jitter);
    if (const CholeskyFactor factor(covariance); factor.succeeded()) {
      Matrix draws = factor.colour(random.normals(x.rows(), count));
      transform_entries(draws, [sd = std::sqrt(amplitude_)](double value) { return sd * value; });
      return draws;
    }
    jitter *= 4;
  }
  fail<std::runtime_error>("the posterior covariance could not be factored");
}

BQUAD_INLINE Matrix ExactGp::precision() const {
  Matrix matrix = factor().inverse();
  add_outer_product(matrix, system_->finish_solve(white_.ones), As::is, -white_.mean_variance);
  mirror_lower(matrix);
  return matrix;
}

inline Matrix with_clipped_eigenvalues(Matrix gram) {
  const Index size = gram.rows();
  auto [values, vectors] = symmetric_eigensystem(std::move(gram));
  transform_entries(values, [least = values.maxCoeff() / 1000](double value) {
    return std::sqrt(std::max(value, least));
  });
  vectors = scaled_columns(vectors, values);
  Matrix clipped = Matrix::Zero(size, size);
  add_outer_product(clipped, vectors, As::is);
  return clipped;
}

BQUAD_INLINE bool ExactGp::factorise() {
  system_ = nullptr;  // so that there is only one matrix at a time
  if (settings_.clip_eigenvalues) {
    system_ =
        shared_new<HostGram<FactoredGram>>(with_clipped_eigenvalues(lower_gram(kernel_, data_.x)));
  } else {
    system_ = factored_gram(settings_.execution);
    system_->fill(kernel_, data_.x);
  }
  return system_->factor(tabulate(data_.size(), [&](Index i) {
    return settings_.noise[i] + settings_.jitter * scale_;
  })) && system_->smallest_pivot() >= epsilon * static_cast<double>(data_.size()) * scale_;
}

}  // namespace bquad::detail
