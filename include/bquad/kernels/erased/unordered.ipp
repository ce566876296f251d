#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/kernels/erased/unordered.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE Unordered::Unordered(AnyKernel within, std::vector<Index> axes)
    : within_(std::move(within)), axes_(std::move(axes)), likenesses_(std::ssize(axes_)) {
  const std::vector<Parameter> all = within_.parameters();
  for (Index i = 0; i < likenesses_.size(); ++i) {
    const auto length = std::find_if(all.begin(), all.end(), [&](const Parameter& each) {
      return each.role == Parameter::Role::length && each.axis == axes_[i];
    });
    places_.push_back(length != all.end() ? length - all.begin() : -1);
    likenesses_[i] = length != all.end() ? std::exp(-0.5 / square(length->value)) : 0;
  }
}

BQUAD_INLINE Matrix Unordered::collapsed(const Points& x) const {
  Matrix points = x;
  for (const Index axis : axes_) {
    points.col(axis).setConstant(common_value);
  }
  return points;
}

BQUAD_INLINE Unordered Unordered::with_parameters(const Vector& values, Index /*dimension*/) const {
  return {within_.with_parameters(values), axes_};
}

BQUAD_INLINE void Unordered::tile(const Points& a, const Points& b, Block out) const {
  within_.tile(collapsed(a), collapsed(b), out);
  apply_likenesses(a, b, out);
}

BQUAD_INLINE Vector Unordered::weighted_gradient(const Points& a, const Points& b,
                                                 const ConstBlock& weights) const {
  Matrix damped = weights;
  apply_likenesses(a, b, damped);
  Vector gradient = within_.weighted_gradient(collapsed(a), collapsed(b), damped);
  Matrix terms(a.rows(), b.rows());
  within_.tile(collapsed(a), collapsed(b), terms);
  multiply_entries(terms.data(), damped.data(), terms.size());
  const Vector values = values_of(within_.parameters());
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    for (Index column = 0; column < b.rows() && places_[i] >= 0; ++column) {
      const double length = values[places_[i]];
      gradient[places_[i]] +=
          sum_of(a.rows(),
                 [&](Index row) {
                   return a(row, axes_[i]) == b(column, axes_[i]) ? 0 : terms(row, column);
                 }) /
          (length * square(length));
    }
  }
  return gradient;
}

BQUAD_INLINE void Unordered::apply_likenesses(const Points& a, const Points& b,
                                              Block values) const {
  for (Index i = 0; i < likenesses_.size(); ++i) {
    const double likeness = likenesses_[i];
    const double* codes = a.col(axes_[i]).data();
    for (Index column = 0; column < b.rows(); ++column) {
      const double code = b(column, axes_[i]);
      double* entries = values.col(column).data();
      for (Index row = 0; row < a.rows(); ++row) {
        entries[row] *= codes[row] == code ? 1 : likeness;
      }
    }
  }
}

BQUAD_INLINE AnyKernel with_categories(const AnyKernel& kernel, const std::vector<Index>& axes) {
  return axes.empty() ? kernel : AnyKernel(Unordered(kernel, axes), kernel.dimension());
}

}  // namespace bquad::detail
