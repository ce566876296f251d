#pragma once

#include <bquad/core/function_ref.hpp>
#include <bquad/kernels/erased/any_kernel.hpp>
#include <vector>

namespace bquad::detail {

/// The `count` rows of `pool` to add to `taken`.
std::vector<Index> greedy_rows(const AnyKernel& kernel, FunctionRef<Vector(const Points&)> means,
                               const Points& taken, const Matrix& pool, Index count, double noise);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/integral/greedy.ipp>
#endif
