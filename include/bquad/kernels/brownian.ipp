#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/kernels/brownian.hpp>
#include <bquad/numerics/functions/simd.hpp>

namespace bquad {

BQUAD_INLINE Brownian::Brownian(const KernelOptions& options)
    : variance_(detail::require_positive("variance", options.variance)) {}

BQUAD_INLINE Brownian Brownian::factor(Index axis, Index /*dimension*/) const {
  return axis == 0 ? *this : Brownian();
}

BQUAD_INLINE Brownian Brownian::scaled(double factor) const {
  return Brownian(KernelOptions{variance_ * factor});
}

BQUAD_INLINE Brownian Brownian::with_parameters(const Vector& values, Index /*dimension*/) {
  detail::require_parameter_count(values, 1);
  return Brownian(KernelOptions{values[0]});
}

BQUAD_INLINE void Brownian::require_domain(double least) {
  detail::require(least >= 0, "an input is ", least,
                  ", but the Brownian kernel needs inputs and a measure that are not negative");
}

BQUAD_INLINE void Brownian::tile(const detail::Points& a, const detail::Points& b,
                                 detail::Block out) const {
  require_domain(
      std::min(detail::bounding_box(a).lower.minCoeff(), detail::bounding_box(b).lower.minCoeff()));
  using detail::simd::Pack;
  detail::for_each_pack(a, [&](Index row, Index count, const Pack* point) {
    for (Index column = 0; column < b.rows(); ++column) {
      Pack value(variance_);
      for (Index axis = 0; axis < a.cols(); ++axis) {
        value *= detail::simd::min(point[axis], Pack(b(column, axis)));
      }
      detail::simd::store(value, detail::column_of(out, column) + row, count);
    }
  });
}

BQUAD_INLINE Vector Brownian::weighted_gradient(const detail::Points& a, const detail::Points& b,
                                                const detail::ConstBlock& weights) const {
  const Matrix tile = detail::tile_of(*this, a, b);
  return Vector::Constant(1, detail::sum_of(b.rows(), [&](Index j) {
                               return detail::dot(detail::column_of(weights, j),
                                                  detail::column_of(tile, j), a.rows());
                             }) / variance_);
}

}  // namespace bquad
