#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/kernels/matrices/gram_system.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/numerics/algebra/dense.hpp>

namespace bquad::detail {

BQUAD_INLINE Vector HostGramSystem::fill(const AnyKernel& kernel, const Matrix& x) {
  kernel_ = &kernel;
  x_ = &x;
  matrix_ = lower_gram(kernel, x);
  return diagonal_of(matrix_);
}

BQUAD_INLINE bool HostGramSystem::factor(const Vector& noise) {
  for (Index i = 0; i < noise.size(); ++i) {
    matrix_(i, i) += noise[i];
  }
  factor_ = CholeskyFactor(std::move(matrix_));
  return factor_.succeeded();
}

BQUAD_INLINE double HostGramSystem::log_determinant() const { return factor_.log_determinant(); }

BQUAD_INLINE double HostGramSystem::smallest_pivot() const { return factor_.smallest_pivot(); }

BQUAD_INLINE Matrix HostGramSystem::whiten(Matrix b) const { return factor_.whiten(std::move(b)); }

BQUAD_INLINE Matrix HostGramSystem::finish_solve(Matrix b) const {
  return factor_.finish_solve(std::move(b));
}

BQUAD_INLINE Vector HostGramSystem::inverse_diagonal() const { return factor_.inverse_diagonal(); }

BQUAD_INLINE Vector HostGramSystem::invert(const Matrix& directions) {
  matrix_ = std::move(factor_).inverse();
  add_outer_product(matrix_, directions, As::is, -1);
  return diagonal_of(matrix_);
}

BQUAD_INLINE Vector HostGramSystem::gradient(double shift) {
  add_to_diagonal(matrix_, shift);
  return gram_gradient(*kernel_, *x_, matrix_);
}

BQUAD_INLINE std::shared_ptr<GramSystem> gram_system(const Execution& execution) {
  const Device* device = execution.device();
  return device != nullptr ? device->gram_system() : std::make_shared<HostGramSystem>();
}

}  // namespace bquad::detail
