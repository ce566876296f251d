#pragma once

#include <bquad/core/types.hpp>

namespace bquad::detail {

/// A v for a symmetric A, of which only the lower triangle is read, and that only once. For a
/// matrix too large for the cache, that halves the time. It rounds the same way on any number of
/// threads.
Vector symmetric_times(const Matrix& lower, const Vector& v);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/numerics/algebra/symmetric_product.ipp>
#endif
