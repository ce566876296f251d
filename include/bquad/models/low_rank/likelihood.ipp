#pragma once

#include <bquad/models/low_rank/likelihood.hpp>
#include <bquad/numerics/dense.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE FeatureLoss feature_likelihood(const Matrix& features, const Nugget& noise,
                                            bool with_gradient) {
  const Observations& data = noise.data;
  const Index count = features.cols();
  const Vector variances = noise.kernel_scale * noise.relative_noise();
  const Vector roots = variances.cwiseSqrt().cwiseInverse();
  // Rows are scaled to unit noise, and a constant mean is one more feature, with no prior.
  Matrix design(data.size(), data.has_mean ? count + 1 : count);
  design.leftCols(count) = roots.asDiagonal() * features;
  if (data.has_mean) {
    design.col(count) = roots;
  }
  Matrix normal = Matrix::Zero(design.cols(), design.cols());
  normal.diagonal().head(count).setOnes();
  add_outer_product(normal, design, As::transposed);
  const CholeskyFactor factor(std::move(normal));
  if (!factor.succeeded()) {
    return {};
  }
  const Vector target = roots.cwiseProduct(data.y);
  const Vector coefficients = factor.solve(transpose_times(design, target));
  const Vector residual = target - times(design, coefficients);
  const double misfit = residual.squaredNorm() + coefficients.head(count).squaredNorm();
  double log_volume = factor.log_determinant();
  for (const double variance : variances) {
    log_volume += std::log(variance);
  }
  FeatureLoss result{noise.loss(misfit, log_volume), noise.amplitude(misfit)};
  if (!is_finite(result.loss)) {
    return {};
  }
  if (with_gradient) {  // d loss/dF = W F
    Matrix inverse = factor.inverse();
    mirror_lower(inverse);
    Matrix solved = times(design, inverse);
    const Vector leverages = solved.cwiseProduct(design).rowwise().sum();
    add_product(solved, residual, As::is, coefficients, As::transposed, -1 / result.amplitude);
    result.in_features = roots.asDiagonal() * solved.leftCols(count);
    const Vector diagonal_slopes =
        (1 - leverages.array() - residual.array().square() / result.amplitude) /
        (2 * variances.array());
    result.in_log_nugget = noise.slopes(misfit, diagonal_slopes).first;
  }
  return result;
}

}  // namespace bquad::detail
