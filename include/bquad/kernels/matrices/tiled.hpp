#pragma once

// Kernel matrices, and products with them that never store them, a cache-sized tile at a time.

#include <algorithm>
#include <bquad/core/ranges.hpp>
#include <bquad/kernels/erased/any_kernel.hpp>

namespace bquad::detail {

inline constexpr Index tile_size = 64;

double pair_work(const Points& b);

/// k(a_i, b_j)
Matrix cross_covariance(const AnyKernel& kernel, const Points& a, const Points& b);

/// The Gram matrix, of which only the lower triangle is meant to be read.
Matrix lower_gram(const AnyKernel& kernel, const Points& x);

/// k(x_i, x_i)
Vector variances(const AnyKernel& kernel, const Points& x);

/// K(a, b) v
Matrix kernel_times(const AnyKernel& kernel, const Points& a, const Points& b, const ConstBlock& v);

/// w' K(x, x) w, from half of the pairs.
double kernel_quadratic_form(const AnyKernel& kernel, const Points& x, const Vector& w);

/// The gradient of sum(W * K) in the kernel's parameters, for a symmetric W given by its lower
/// triangle. W is used up.
Vector gram_gradient(const AnyKernel& kernel, const Points& x, Matrix& weights);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/kernels/matrices/tiled.ipp>
#endif
