#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/kernels/matrices/gram_system.hpp>
#include <bquad/numerics/algebra/dense.hpp>

namespace bquad::detail {

BQUAD_INLINE Vector HostGramSystem::invert(const Matrix& directions) {
  matrix_ = std::move(factor_).inverse();
  add_outer_product(matrix_, directions, As::is, -1);
  return diagonal_of(matrix_);
}

BQUAD_INLINE Vector HostGramSystem::gradient(double shift) {
  add_to_diagonal(matrix_, shift);
  return gram_gradient(*kernel_, *x_, matrix_);
}

BQUAD_INLINE std::shared_ptr<FactoredGram> factored_gram(const Execution& execution) {
  if (const Device* device = execution.device()) {
    return device->gram_system();
  }
  return shared_new<HostGram<FactoredGram>>();
}

BQUAD_INLINE std::shared_ptr<GramSystem> gram_system(const Execution& execution) {
  const Device* device = execution.device();
  return device != nullptr ? device->gram_system() : shared_new<HostGramSystem>();
}

}  // namespace bquad::detail
