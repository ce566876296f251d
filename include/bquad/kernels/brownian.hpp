#pragma once

#include <bquad/kernels/erased/batching.hpp>
#include <string>
#include <vector>

namespace bquad {

/// Brownian motion from the origin, prod_j min(a_j, b_j). It is not stationary, and has no
/// lengthscale. A negative input throws `std::invalid_argument`.
class Brownian : public detail::TiledKernel<Brownian> {
 public:
  /// `options.variance` is the variance where every input is 1. Throws `std::invalid_argument`
  /// unless it is positive and finite.
  explicit Brownian(const KernelOptions& options = {});

  [[nodiscard]] static std::string name() { return "brownian"; }
  [[nodiscard]] double variance() const { return variance_; }

  /// As for `ProductKernel`. Axis 0 carries the variance.
  [[nodiscard]] Brownian factor(Index axis, Index dimension) const;

  /// With its variance multiplied by `factor`, which must be positive.
  [[nodiscard]] Brownian scaled(double factor) const;

  /// As for `TrainableKernel`: the variance alone.
  [[nodiscard]] std::vector<Parameter> parameters(Index /*dimension*/) const {
    return {{Parameter::Role::variance, variance_}};
  }

  [[nodiscard]] static Brownian with_parameters(const Vector& values, Index dimension);

  /// This and the members below are for the library's use.
  static void require_domain(double least);

  void tile(const detail::Points& a, const detail::Points& b, detail::Block out) const;

  [[nodiscard]] Vector weighted_gradient(const detail::Points& a, const detail::Points& b,
                                         const detail::ConstBlock& weights) const;

 private:
  double variance_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/kernels/brownian.ipp>
#endif
