#pragma once

#include <algorithm>
#include <array>
#include <bquad/core/columns.hpp>
#include <bquad/core/hints.hpp>
#include <bquad/core/threads.hpp>
#include <bquad/numerics/algebra/symmetric_product.hpp>
#include <bquad/numerics/functions/simd.hpp>

namespace bquad::detail {

/// Adds what these columns give, both as columns and as the rows that mirror them.
template <Index width>
void add_mirrored_columns(const Matrix& lower, Index first, const Vector& v, double* sums) {
  using simd::Pack;
  const Index size = v.size();
  std::array<Pack, width> dots;
  dots.fill(Pack(0.0));
  for (Index row = first + width; row < size; row += simd::width) {
    const Pack values = simd::load(v.data() + row, size - row);
    Pack total = simd::load(sums + row, size - row);
    BQUAD_UNROLL(8)
    for (Index j = 0; j < width; ++j) {
      const Pack entries = simd::load(&lower(row, first + j), size - row);
      dots[j] = simd::mul_add(entries, values, dots[j]);
      total = simd::mul_add(entries, Pack(v[first + j]), total);
    }
    simd::store(total, sums + row, size - row);
  }
  for (Index j = first; j < first + width; ++j) {
    sums[j] += simd::sum(dots[j - first]);
    for (Index k = first; k < first + width; ++k) {
      sums[j] += lower(std::max(j, k), std::min(j, k)) * v[k];
    }
  }
}

BQUAD_INLINE Vector symmetric_times(const Matrix& lower, const Vector& v) {
  constexpr Index width = 8;
  constexpr Index shares = 16;
  Matrix sums = Matrix::Zero(v.size(), shares);
  parallel_for(shares, static_cast<double>(lower.size()) / 8, [&](Index share) {
    for (Index first = share * width; first + width <= v.size(); first += shares * width) {
      add_mirrored_columns<width>(lower, first, v, sums.col(share).data());
    }
  });
  for (Index last = v.size() / width * width; last < v.size(); ++last) {
    add_mirrored_columns<1>(lower, last, v, sums.data());
  }
  return row_sums(sums);
}

}  // namespace bquad::detail
