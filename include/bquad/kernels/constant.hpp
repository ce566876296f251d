#pragma once

#include <bquad/kernels/batching.hpp>
#include <bquad/spectra/algebra.hpp>

namespace bquad {

/// The covariance of an unknown constant.
class Constant : public detail::TiledKernel<Constant> {
 public:
  explicit Constant(double variance = 1)
      : variance_(detail::require_positive("variance", variance)) {}

  [[nodiscard]] static std::string name() { return "constant"; }
  [[nodiscard]] double variance() const { return variance_; }
  [[nodiscard]] double at_lag(const Vector& /*lag*/) const { return variance_; }
  [[nodiscard]] static Spectrum spectrum(Index dimension) {
    return detail::zero_frequency(dimension);
  }
  [[nodiscard]] Constant factor(Index axis, Index /*dimension*/) const {
    return axis == 0 ? *this : Constant();
  }
  [[nodiscard]] Constant scaled(double factor) const { return Constant(variance_ * factor); }

  [[nodiscard]] std::vector<Parameter> parameters(Index /*dimension*/) const {
    return {{Parameter::Role::variance, variance_}};
  }

  [[nodiscard]] static Constant with_parameters(const Vector& values, Index /*dimension*/) {
    detail::require_parameter_count(values, 1);
    return Constant(values[0]);
  }

  [[nodiscard]] detail::GaussianSum gaussian_sum(Index dimension, double /*tolerance*/) const {
    return {Vector::Constant(1, variance_), Matrix::Zero(1, dimension)};
  }

  void tile(const detail::Points& /*a*/, const detail::Points& /*b*/, detail::Block out) const {
    out.setConstant(variance_);
  }

  [[nodiscard]] static Vector weighted_gradient(const detail::Points& /*a*/,
                                                const detail::Points& /*b*/,
                                                const detail::ConstBlock& weights) {
    return Vector::Constant(1, weights.sum());
  }

 private:
  double variance_;
};

}  // namespace bquad
