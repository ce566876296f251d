#pragma once

#include <algorithm>
#include <array>
#include <bquad/core/columns.hpp>
#include <bquad/kernels/sums/gauss_sums.hpp>
#include <bquad/numerics/functions/simd.hpp>
#include <cmath>
#include <numbers>

namespace bquad::detail {

BQUAD_INLINE bool add_nearby_gaussians(const Points& a, const Points& b, const Vector& lengthscales,
                                       double scale, const double* weights, double* out) {
  using simd::Pack;
  constexpr Index block = 256;
  constexpr Index group = 4;
  const Index dimension = a.cols();
  const Vector centre = tabulate(dimension, [&](Index axis) {
    return sum_of(a.rows(), [&](Index row) { return a(row, axis); }) /
           static_cast<double>(a.rows());
  });
  // Each point, scaled for base 2, and then minus half of its squared length. The cap keeps far
  // points from overflowing.
  const auto expanded = [&](const Points& x, Index rows) {
    Matrix terms = Matrix::Zero(rows, dimension + 1);
    for (Index axis = 0; axis < dimension; ++axis) {
      const Pack inverse(std::sqrt(std::numbers::log2e) / lengthscales[axis]);
      for (Index row = 0; row < x.rows(); row += simd::width) {
        const Index count = x.rows() - row;
        const Pack offset =
            (simd::load(column_of(x, axis) + row, count) - Pack(centre[axis])) * inverse;
        const Pack capped = simd::max(simd::min(offset, Pack(1e3)), Pack(-1e3));
        double* const last = &terms(row, dimension);
        simd::store(capped, &terms(row, axis), count);
        simd::store(simd::load(last, count) - Pack(0.5) * capped * capped, last, count);
      }
    }
    return terms;
  };
  const Matrix rows = expanded(a, a.rows());
  if (!std::all_of(column_of(rows, dimension), rows.data() + rows.size(),
                   [](double term) { return term > -4; })) {
    return false;
  }
  Vector shares(block);
  for (Index first = 0; first < b.rows(); first += block) {
    const Index width = std::min(block, b.rows() - first);
    const Matrix columns = expanded(b.middleRows(first, width), block);
    shares.setZero();
    add_multiple(shares.data(), scale, weights + first, width);
    for_each_pack(rows, [&](Index row, Index count, const Pack* point) {
      Pack total(0.0);
      for (Index column = 0; column < width; column += group) {
        const double* const top = columns.data() + column;
        std::array<Pack, group> exponents;
        BQUAD_UNROLL(4)
        for (Index j = 0; j < group; ++j) {
          exponents[j] = point[dimension] + Pack(top[dimension * block + j]);
        }
        for (Index axis = 0; axis < dimension; ++axis) {
          BQUAD_UNROLL(4)
          for (Index j = 0; j < group; ++j) {
            exponents[j] = simd::mul_add(point[axis], Pack(top[axis * block + j]), exponents[j]);
          }
        }
        BQUAD_UNROLL(4)
        for (Index j = 0; j < group; ++j) {
          total = simd::mul_add(Pack(shares[column + j]), simd::exp2_negative(exponents[j]), total);
        }
      }
      simd::store(total + simd::load(out + row, count), out + row, count);
    });
  }
  return true;
}

}  // namespace bquad::detail
