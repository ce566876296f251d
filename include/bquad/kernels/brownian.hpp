#pragma once

#include <bquad/kernels/batching.hpp>
#include <string>
#include <vector>

namespace bquad {

/// Brownian motion from the origin, prod_j min(a_j, b_j), for inputs that are not negative.
class Brownian : public detail::TiledKernel<Brownian> {
 public:
  explicit Brownian(const KernelOptions& options = {});

  [[nodiscard]] static std::string name() { return "brownian"; }
  [[nodiscard]] double variance() const { return variance_; }
  [[nodiscard]] Brownian factor(Index axis, Index dimension) const;
  [[nodiscard]] Brownian scaled(double factor) const;

  [[nodiscard]] std::vector<Parameter> parameters(Index /*dimension*/) const {
    return {{Parameter::Role::variance, variance_}};
  }

  [[nodiscard]] static Brownian with_parameters(const Vector& values, Index dimension);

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
