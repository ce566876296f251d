#pragma once

// Triangular solves, Cholesky's factor and the inverse, by halving, so that nearly all the work is
// in packed products.

#include <bquad/core/types.hpp>
#include <bquad/numerics/algebra/packed_product.hpp>

namespace bquad::detail {

/// Overwrites b with op(lower)^-1 b.
void solve_triangular(const ConstBlock& lower, As lower_as, Block b);

/// Overwrites b with b lower'^-1: the same solve, for right-hand sides held in rows.
void solve_triangular_rows(const ConstBlock& lower, Block b);

/// Overwrites the lower triangle with its Cholesky factor; false if it is not positive definite.
bool factor_in_place(Block a);

/// Overwrites a Cholesky factor L with the lower triangle of (L L')^-1. It may spoil the upper.
void invert_factor_in_place(Block lower);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/numerics/algebra/triangular.ipp>
#endif
