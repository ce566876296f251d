#pragma once

#include <bquad/kernels/erased/any_kernel.hpp>
#include <bquad/numerics/algebra/pivoted_cholesky.hpp>

namespace bquad::detail {

/// A factor of the Gram matrix, of rank 0 until it is grown. It refers to `x`.
PivotedCholesky gram_factor(const AnyKernel& kernel, const Matrix& x, double resolution);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/kernels/matrices/low_rank.ipp>
#endif
