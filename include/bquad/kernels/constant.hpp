#pragma once

#include <bquad/kernels/erased/any_kernel.hpp>
#include <string>
#include <vector>

namespace bquad {

/// The covariance of an unknown constant. Add it to a kernel to allow for an offset under
/// `condition`, whose prior mean is zero.
class Constant : public detail::TiledKernel<Constant> {
 public:
  /// The constant's prior variance, in the squared units of y. Throws `std::invalid_argument`
  /// unless it is positive and finite.
  explicit Constant(double variance = 1);

  [[nodiscard]] static std::string name() { return "constant"; }
  [[nodiscard]] double variance() const { return variance_; }
  [[nodiscard]] double at_lag(const Vector& /*lag*/) const { return variance_; }

  /// All of its mass is at frequency zero.
  [[nodiscard]] static Spectrum spectrum(Index dimension);

  /// As for `ProductKernel`. Axis 0 carries the variance.
  [[nodiscard]] Constant factor(Index axis, Index dimension) const;

  /// With its variance multiplied by `factor`, which must be positive.
  [[nodiscard]] Constant scaled(double factor) const;

  /// As for `TrainableKernel`: the variance alone.
  [[nodiscard]] std::vector<Parameter> parameters(Index /*dimension*/) const {
    return {{Parameter::Role::variance, variance_}};
  }

  [[nodiscard]] static Constant with_parameters(const Vector& values, Index dimension);

  /// This and the members below are for the library's use.
  [[nodiscard]] detail::GaussianSum gaussian_sum(Index dimension, double tolerance) const;

  void tile(const detail::Points& a, const detail::Points& b, detail::Block out) const;

  [[nodiscard]] static Vector weighted_gradient(const detail::Points& a, const detail::Points& b,
                                                const detail::ConstBlock& weights);

 private:
  double variance_;
};

#ifdef BQUAD_COMPILED
extern template detail::AnyKernel::AnyKernel(const Constant&, Index);
#endif

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/kernels/constant.ipp>
#endif
