#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/function_ref.hpp>
#include <bquad/kernels/radial.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE Scales::Scales(const Numbers& lengthscales, double variance)
    : lengthscales_(require_each("lengthscales", lengthscales, require_positive)),
      variance_(require_positive("variance", variance)) {}

BQUAD_INLINE std::vector<Parameter> Scales::parameters(Index dimension) const {
  std::vector<Parameter> all{{Parameter::Role::variance, variance_}};
  append_per_axis(all, Parameter::Role::length, per_axis(dimension));
  return all;
}

BQUAD_INLINE Vector Scales::per_axis(Index dimension) const {
  return broadcast("lengthscales", lengthscales_, dimension);
}

BQUAD_INLINE void Scales::assign(const Vector& values, Index dimension) {
  *this = Scales(std::vector(values.data() + 1, values.data() + 1 + dimension), values[0]);
}

BQUAD_INLINE void Scales::scale(double factor) {
  variance_ = require_positive("variance", variance_ * factor);
}

BQUAD_INLINE GaussianSum radial_gaussian_sum(const ScaleMixture& mixture,
                                             FunctionRef<double(double)> profile, double variance,
                                             const Vector& lengthscales) {
  double worst = 0;
  for (int step = -80; step < 40 && mixture.weights.size() > 1; ++step) {
    const double r = std::exp(0.11 * step + 0.002 * step * std::abs(step));
    double total = 0;
    for (std::size_t term = 0; term < mixture.weights.size(); ++term) {
      total += mixture.weights[term] * std::exp(-std::min(square(mixture.rates[term] * r), 700.0));
    }
    worst = std::max(worst, std::abs(total - profile(r)));
  }
  const Index terms = std::ssize(mixture.weights);
  return {tabulate(terms, [&](Index term) { return variance * mixture.weights[term]; }),
          tabulate(terms, lengthscales.size(),
                   [&](Index term, Index axis) {
                     return mixture.rates[term] * (1 / lengthscales[axis]);
                   }),
          2 * worst};
}

BQUAD_INLINE Vector radial_gradient(const Vector& sums, double variance,
                                    const Vector& inverse_lengthscales, bool has_shape) {
  Vector gradient = tabulate(sums.size() - (has_shape ? 0 : 1),
                             [&](Index p) { return p == 0 ? sums[0] : variance * sums[p]; });
  for (Index axis = 0; axis < inverse_lengthscales.size(); ++axis) {
    gradient[1 + axis] *= inverse_lengthscales[axis];
  }
  return gradient;
}

#ifdef BQUAD_COMPILED
template AnyKernel::AnyKernel(const Rbf&, Index);
template AnyKernel::AnyKernel(const Matern12&, Index);
template AnyKernel::AnyKernel(const Matern32&, Index);
template AnyKernel::AnyKernel(const Matern52&, Index);
template AnyKernel::AnyKernel(const RationalQuadratic&, Index);
#endif

}  // namespace bquad::detail
