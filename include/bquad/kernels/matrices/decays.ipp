#pragma once

#include <bquad/kernels/matrices/decays.hpp>

namespace bquad::detail {

BQUAD_INLINE Decays::Decays(const Points& x, const Vector& centre, const Vector& rates)
    : places(x.rows(), x.cols()), rising(x.rows(), x.cols()), falling(x.rows(), x.cols()) {
  using simd::Pack;
  // A point that is farther has no covariance with any within the reach, and would overflow.
  const Pack farthest(8 * reach);
  for (Index axis = 0; axis < x.cols(); ++axis) {
    for (Index row = 0; row < x.rows(); row += simd::width) {
      const Index count = x.rows() - row;
      const Pack offset = simd::load(column_of(x, axis) + row, count) - Pack(centre[axis]);
      const Pack u = simd::max(simd::min(offset * Pack(rates[axis]), farthest), -farthest);
      const Pack small = simd::exp_negative(-simd::abs(u));
      const Pack large = Pack(1.0) / small;
      simd::store(u, column_of(places, axis) + row, count);
      simd::store(simd::select(u < Pack(0.0), small, large), column_of(rising, axis) + row, count);
      simd::store(simd::select(u < Pack(0.0), large, small), column_of(falling, axis) + row, count);
    }
  }
}

}  // namespace bquad::detail
