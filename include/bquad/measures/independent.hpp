#pragma once

#include <bquad/measures/marginal.hpp>
#include <complex>
#include <initializer_list>
#include <vector>

namespace bquad {

/// Independent inputs, each with its own marginal.
class Independent {
 public:
  /// One marginal for each axis, in order. Throws `std::invalid_argument` if there are none.
  explicit Independent(std::vector<Marginal> marginals);

  Independent(std::initializer_list<Marginal> marginals);

  [[nodiscard]] Index dimension() const { return std::ssize(marginals_); }

  /// As for `ProductMeasure`. `marginal` throws `std::out_of_range` if there is no such axis.
  [[nodiscard]] static bool factors() { return true; }
  [[nodiscard]] const Marginal& marginal(Index axis) const;

  /// As for `DensityMeasure` and `QuantileMeasure`. The density is normalised.
  [[nodiscard]] double density(const Vector& x) const;

  [[nodiscard]] Box support(double tail) const;

  [[nodiscard]] Vector from_unit_cube(Vector uniform) const;

  /// E exp(i frequency.(x - origin)). The origin is zero if not given.
  [[nodiscard]] std::complex<double> characteristic(const Vector& frequency,
                                                    const Vector& origin = {}) const;

 private:
  std::vector<Marginal> marginals_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/measures/independent.ipp>
#endif
