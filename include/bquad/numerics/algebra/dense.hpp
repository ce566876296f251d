#pragma once

// Every dense product goes through these few functions, so that each is compiled once.

#include <bquad/core/columns.hpp>
#include <bquad/core/types.hpp>
#include <bquad/numerics/algebra/packed_product.hpp>
#include <bquad/numerics/algebra/triangular.hpp>

namespace bquad::detail {

/// c += scale op(a) op(b).
void add_product(Block c, const ConstBlock& a, As a_as, const ConstBlock& b, As b_as,
                 double scale = 1);

/// Adds scale op(a) op(a)' to the lower triangle of c.
void add_outer_product(Block c, const ConstBlock& a, As a_as, double scale = 1);

/// op(a) op(b)
Matrix product(const ConstBlock& a, As a_as, const ConstBlock& b, As b_as);

/// a b
Matrix times(const ConstBlock& a, const ConstBlock& b);

/// a' b
Matrix transpose_times(const ConstBlock& a, const ConstBlock& b);

/// op(a) b in fixed blocks of rows, so that its rounding does not depend on the thread count.
Matrix repeatable_product(const ConstBlock& a, As a_as, const ConstBlock& b);

/// Copies the lower triangle onto the upper.
void mirror_lower(Block a);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/numerics/algebra/dense.ipp>
#endif
