#pragma once

// A matrix product in the manner of Goto and van de Geijn (2008), on which the factorisations are
// built. It skips a triangle's zeros, and rounds the same way on any number of threads. Where Eigen
// has a BLAS, or we have no vectors, Eigen's product takes its place.

#include <bquad/core/types.hpp>

namespace bquad::detail {

/// Products are far quicker than the elementary steps that `parallel_work` counts.
inline constexpr double products_per_step = 64;

enum class As : bool { is, transposed };

/// Which parts of a product are not worth computing.
struct Triangles {
  /// Only the lower triangle of c is read and written.
  bool lower_result = false;
  /// op(a) has zeros below its diagonal.
  bool upper_factor = false;
};

/// c += scale op(a) op(b).
void add_packed_product(Block c, const ConstBlock& a, As a_as, const ConstBlock& b, As b_as,
                        double scale, const Triangles& triangles = {});

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/numerics/algebra/packed_product.ipp>
#endif
