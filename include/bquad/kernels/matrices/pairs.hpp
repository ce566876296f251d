#pragma once

#include <array>
#include <bquad/core/columns.hpp>
#include <bquad/numerics/functions/simd.hpp>

namespace bquad::detail {

/// Scaled distances from a pack of points to each row of `b`. They come from differences, since
/// expanding the square would lose every digit far from the origin.
struct Pairs {
  using Pack = simd::Pack;

  Pairs(const Points& points, const Vector& lengthscales)
      : b(points.data()),
        count(points.rows()),
        stride(points.outerStride()),
        inverse_lengthscales(
            tabulate(lengthscales.size(), [&](Index i) { return 1 / lengthscales[i]; })) {}

  /// Calls body(row of b, r^2).
  template <class Body>
  BQUAD_ALWAYS_INLINE void for_each_distance(const Pack* point, Body body) const {
    Index first = 0;
    for (; first + group <= count; first += group) {
      distances<group>(point, first, body);
    }
    for (; first < count; ++first) {
      distances<1>(point, first, body);
    }
  }

  /// sum_j weights_j (lag_j / lengthscale)^2 on one axis.
  Pack weighted_square_lags(Index axis, Pack coordinate, const Pack* weights) const {
    const Pack inverse(inverse_lengthscales[axis]);
    const auto add = [&](Index j, Pack total) {
      const Pack lag = (coordinate - Pack(b[axis * stride + j])) * inverse;
      return simd::mul_add(weights[j] * lag, lag, total);
    };
    Pack even(0.0);
    Pack odd = count % 2 == 1 ? add(count - 1, even) : even;
    for (Index j = 0; j + 1 < count; j += 2) {
      even = add(j, even);
      odd = add(j + 1, odd);
    }
    return even + odd;
  }

  const double* b;
  Index count;
  Index stride;
  Vector inverse_lengthscales;

 private:
  // Several rows at once keep the processor's pipelines full.
  static constexpr Index group = 4;

  template <Index size, class Body>
  BQUAD_ALWAYS_INLINE void distances(const Pack* point, Index first, Body& body) const {
    std::array<Pack, size> r2;
    r2.fill(Pack(0.0));
    for (Index axis = 0; axis < inverse_lengthscales.size(); ++axis) {
      const Pack inverse(inverse_lengthscales[axis]);
      BQUAD_UNROLL(4)
      for (Index j = 0; j < size; ++j) {
        const Pack lag = (point[axis] - Pack(b[axis * stride + first + j])) * inverse;
        r2[j] = simd::mul_add(lag, lag, r2[j]);
      }
    }
    BQUAD_UNROLL(4)
    for (Index j = 0; j < size; ++j) {
      body(first + j, r2[j]);
    }
  }
};

}  // namespace bquad::detail
