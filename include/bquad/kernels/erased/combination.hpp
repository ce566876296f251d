#pragma once

// Sums and products of erased kernels. Each can do what `Sum` or `Product` of their types could.

#include <bquad/kernels/erased/any_kernel.hpp>

namespace bquad::detail {

AnyKernel erased_sum(const AnyKernel& left, const AnyKernel& right);

AnyKernel erased_product(const AnyKernel& left, const AnyKernel& right);

struct Operands {
  AnyKernel left;
  AnyKernel right;
  bool are_added;
};

/// Nothing, unless one of those two made the kernel.
std::optional<Operands> erased_operands(const AnyKernel& kernel);

/// A built-in kernel, or a sum or product from above, with its variance multiplied by `factor`.
AnyKernel erased_multiple(const AnyKernel& kernel, double factor);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/kernels/erased/combination.ipp>
#endif
