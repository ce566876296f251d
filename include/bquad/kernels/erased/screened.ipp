#pragma once

#include <bquad/kernels/erased/screened.hpp>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE Screened::Screened(AnyKernel within, std::vector<Index> axes)
    : within_(std::move(within)), axes_(std::move(axes)) {}

BQUAD_INLINE Matrix Screened::kept(const Points& x) const {
  Matrix columns(x.rows(), std::ssize(axes_));
  for (Index column = 0; column < columns.cols(); ++column) {
    set_column(columns, column, copy_of_column(x, axes_[column]));
  }
  return columns;
}

BQUAD_INLINE std::vector<Parameter> Screened::parameters(Index /*dimension*/) const {
  std::vector<Parameter> all = within_.parameters();
  for (Parameter& parameter : all) {
    parameter.axis = axes_[parameter.axis];
  }
  return all;
}

BQUAD_INLINE Screened Screened::with_parameters(const Vector& values, Index /*dimension*/) const {
  return {within_.with_parameters(values), axes_};
}

BQUAD_INLINE void Screened::tile(const Points& a, const Points& b, const Block& out) const {
  within_.tile(kept(a), kept(b), out);
}

BQUAD_INLINE Vector Screened::weighted_gradient(const Points& a, const Points& b,
                                                const ConstBlock& weights) const {
  return within_.weighted_gradient(kept(a), kept(b), weights);
}

}  // namespace bquad::detail
