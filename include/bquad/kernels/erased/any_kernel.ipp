#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/kernels/erased/any_kernel.hpp>
#include <stdexcept>

namespace bquad::detail {

BQUAD_INLINE void AnyKernel::fail_without(const char* ability) {
  fail<std::logic_error>("a fault in bquad: this kernel was erased without its ", ability);
}

BQUAD_INLINE std::string AnyKernel::name() const { return model_->name(); }

BQUAD_INLINE bool AnyKernel::stationary() const { return model_->stationary(); }

BQUAD_INLINE void AnyKernel::tile(const Points& a, const Points& b, const Block& out) const {
  model_->tile(a, b, out);
}

BQUAD_INLINE bool AnyKernel::add_times(const Points& a, const Points& b, const double* weights,
                                       double* out) const {
  return model_->add_times(a, b, weights, out);
}

BQUAD_INLINE Vector AnyKernel::weighted_gradient(const Points& a, const Points& b,
                                                 const ConstBlock& weights) const {
  return model_->weighted_gradient(a, b, weights);
}

BQUAD_INLINE double AnyKernel::variance_at(const Vector& x) const {
  Matrix value(1, 1);
  const Matrix point = transposed(x);
  tile(point, point, value);
  return value(0, 0);
}

BQUAD_INLINE double AnyKernel::variance() const { return variance_at(Vector::Zero(dimension_)); }

BQUAD_INLINE std::vector<Parameter> AnyKernel::parameters() const {
  return model_->parameters(dimension_);
}

BQUAD_INLINE AnyKernel AnyKernel::with_parameters(const Vector& values) const {
  return model_->with_parameters(values, dimension_);
}

BQUAD_INLINE std::vector<AnyKernel> AnyKernel::summands() const {
  return model_->summands(dimension_);
}

BQUAD_INLINE std::vector<AnyKernel> AnyKernel::factors() const {
  return dimension_ > 1 ? model_->factors(dimension_) : std::vector<AnyKernel>();
}

BQUAD_INLINE std::optional<GaussianSum> AnyKernel::gaussian_sum(double tolerance) const {
  return model_->gaussian_sum(dimension_, tolerance);
}

BQUAD_INLINE std::optional<Spectrum> AnyKernel::spectrum() const {
  return model_->spectrum(dimension_);
}

}  // namespace bquad::detail
