#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/models/low_rank/likelihood.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE FeatureLoss feature_likelihood(const Matrix& features, const Nugget& noise,
                                            bool with_gradient) {
  const Observations& data = noise.data;
  const Index count = features.cols();
  const Vector variances = noise.kernel_scale * noise.relative_noise();
  const Vector roots = tabulate(data.size(), [&](Index i) { return 1 / std::sqrt(variances[i]); });
  // Rows are scaled to unit noise, and a constant mean is one more feature, with no prior.
  Matrix design = Matrix::Constant(data.size(), data.has_mean ? count + 1 : count, 1);
  std::copy_n(features.data(), features.size(), design.data());
  design = scaled_rows(std::move(design), roots);
  Matrix normal = tabulate(design.cols(), design.cols(),
                           [&](Index i, Index j) { return i == j && i < count ? 1.0 : 0.0; });
  add_outer_product(normal, design, As::transposed);
  const CholeskyFactor factor(std::move(normal));
  if (!factor.succeeded()) {
    return {};
  }
  const Vector target = scaled_rows(data.y, roots);
  const Vector coefficients = factor.solve(transpose_times(design, target));
  const Vector residual = target - Vector(times(design, coefficients));
  const double misfit =
      residual.squaredNorm() + dot(coefficients.data(), coefficients.data(), count);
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
    const Vector leverages = row_products(solved, design);
    add_product(solved, residual, As::is, coefficients, As::transposed, -1 / result.amplitude);
    result.in_features = scaled_rows(solved.leftCols(count), roots);
    const Vector diagonal_slopes = tabulate(data.size(), [&](Index i) {
      return (1 - leverages[i] - square(residual[i]) / result.amplitude) / (2 * variances[i]);
    });
    result.in_log_nugget = noise.slopes(misfit, diagonal_slopes).first;
  }
  return result;
}

}  // namespace bquad::detail
