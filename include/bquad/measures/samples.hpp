#pragma once

#include <bquad/core/numbers.hpp>
#include <bquad/numerics/categorical.hpp>
#include <complex>
#include <memory>

namespace bquad {

/// Weighted points, one in each row, such as an MCMC chain. The integral is over exactly these
/// points, so its error bar leaves out how far they are from the law that produced them.
class Samples {
 public:
  explicit Samples(Matrix points, const Numbers& weights = 1);

  [[nodiscard]] Index dimension() const;
  [[nodiscard]] const Matrix& points() const { return state_->points; }
  [[nodiscard]] const Vector& weights() const { return state_->weights; }

  [[nodiscard]] Vector from_unit_cube(Vector uniform) const;

  /// That of x - origin, if an origin is given.
  [[nodiscard]] std::complex<double> characteristic(const Vector& frequency,
                                                    const Vector& origin = {}) const;

 private:
  struct State {
    Matrix points;
    Vector weights;
    detail::Categorical choice;
  };
  std::shared_ptr<const State> state_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/measures/samples.ipp>
#endif
