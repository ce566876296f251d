#pragma once

// e^-|u - v| is the lesser of e^u e^-v and e^-u e^v. So along one axis, each point needs one
// exponential, and a pair needs none.

#include <bquad/core/columns.hpp>
#include <bquad/numerics/functions/simd.hpp>

namespace bquad::detail {

/// Points as u = rate (x - centre) on each axis, with e^u and e^-u.
struct Decays {
  /// If one set lies within so many decay lengths of the centre, a product keeps 14 digits.
  static constexpr double reach = 64;

  Decays(const Points& x, const Vector& centre, const Vector& rates);

  Matrix places;
  Matrix rising;
  Matrix falling;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/kernels/matrices/decays.ipp>
#endif
