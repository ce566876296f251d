#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/sampling/preconditioner.hpp>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE Preconditioner::Preconditioner(const Matrix& factor, double noise)
    : factor_(factor), noise_(noise) {
  if (factor.cols() == 0) {
    return;
  }
  Matrix gram = Matrix::Zero(factor.cols(), factor.cols());
  add_outer_product(gram, factor, As::transposed);
  eigen_ = symmetric_eigensystem(std::move(gram));
}

// Lanczos magnifies rounding, so a draw repeats only if every product rounds the same way.
BQUAD_INLINE Matrix Preconditioner::power(double exponent, const Matrix& v) const {
  if (factor_.cols() == 0) {
    return v;
  }
  Vector gains = eigen_.values.cwiseMax(epsilon * noise_);
  for (double& value : gains) {
    value = std::expm1(exponent * std::log1p(value / noise_)) / value;
  }
  const Matrix modes =
      scaled_rows(repeatable_product(eigen_.vectors, As::transposed,
                                     repeatable_product(factor_, As::transposed, v)),
                  gains);
  return v + repeatable_product(factor_, As::is, repeatable_product(eigen_.vectors, As::is, modes));
}

BQUAD_INLINE Matrix Preconditioner::low_rank_times(const Matrix& v) const {
  return repeatable_product(factor_, As::is, repeatable_product(factor_, As::transposed, v));
}

}  // namespace bquad::detail
