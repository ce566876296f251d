#pragma once

// Cholesky's factor and the inverse, by halving, so that nearly all the work is in packed products.
// Each does what its namesake in dense.hpp does.

#include <bquad/core/types.hpp>

namespace bquad::detail::halving {

bool factor_in_place(Block a);
void solve_triangular_rows(const ConstBlock& lower, Block b);
void invert_factor_in_place(Block lower);

}  // namespace bquad::detail::halving

#ifndef BQUAD_COMPILED
#include <bquad/numerics/triangular.ipp>
#endif
