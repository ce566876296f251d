#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/kernels/constant.hpp>
#include <bquad/spectra/algebra.hpp>

namespace bquad {

BQUAD_INLINE Constant::Constant(double variance)
    : variance_(detail::require_positive("variance", variance)) {}

BQUAD_INLINE Spectrum Constant::spectrum(Index dimension) {
  return detail::zero_frequency(dimension);
}

BQUAD_INLINE Constant Constant::factor(Index axis, Index /*dimension*/) const {
  return axis == 0 ? *this : Constant();
}

BQUAD_INLINE Constant Constant::scaled(double factor) const { return Constant(variance_ * factor); }

BQUAD_INLINE Constant Constant::with_parameters(const Vector& values, Index /*dimension*/) {
  detail::require_parameter_count(values, 1);
  return Constant(values[0]);
}

BQUAD_INLINE detail::GaussianSum Constant::gaussian_sum(Index dimension,
                                                        double /*tolerance*/) const {
  return {Vector::Constant(1, variance_), Matrix::Zero(1, dimension)};
}

BQUAD_INLINE void Constant::tile(const detail::Points& /*a*/, const detail::Points& /*b*/,
                                 detail::Block out) const {
  out.setConstant(variance_);
}

BQUAD_INLINE Vector Constant::weighted_gradient(const detail::Points& /*a*/,
                                                const detail::Points& /*b*/,
                                                const detail::ConstBlock& weights) {
  return Vector::Constant(1, detail::row_sums(weights).sum());
}

#ifdef BQUAD_COMPILED
template detail::AnyKernel::AnyKernel(const Constant&, Index);
#endif

}  // namespace bquad
