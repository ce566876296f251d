#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/measures/measure.hpp>
#include <bquad/measures/samples.hpp>

namespace bquad {

BQUAD_INLINE Samples::Samples(Matrix points, const Numbers& weights,
                              const SamplesOptions& options) {
  constexpr Index shortest_chain = 32;  // fewer rows cannot show their own error
  detail::require(points.size() > 0, "points is empty, but must hold at least one sample");
  detail::require_all_finite("points", points);
  Vector shares = detail::normalised_weights(weights, points.rows());
  const Index weighted = detail::count_where(shares.size(), [&](Index i) { return shares[i] > 0; });
  detail::require(!options.chain || weighted >= shortest_chain, "the chain has ", weighted,
                  " rows with any weight, but needs at least ", shortest_chain);
  detail::Categorical choice(shares);
  state_ = detail::shared_new<const State>(
      State{std::move(points), std::move(shares), std::move(choice), options.chain});
}

BQUAD_INLINE Index Samples::dimension() const { return points().cols(); }

BQUAD_INLINE Vector Samples::from_unit_cube(Vector uniform) const {
  detail::require_size("uniform", uniform, dimension());
  return points().row(state_->choice.pick(uniform[0])).transpose();
}

BQUAD_INLINE std::complex<double> Samples::characteristic(const Vector& frequency,
                                                          const Vector& origin) const {
  detail::require_size("frequency", frequency, dimension());
  std::complex<double> total = 0;
  for (Index row = 0; row < points().rows(); ++row) {
    double phase = 0;
    for (Index axis = 0; axis < dimension(); ++axis) {
      phase += frequency[axis] * (points()(row, axis) - (origin.size() > axis ? origin[axis] : 0));
    }
    total += std::polar(weights()[row], phase);
  }
  return total;
}

#ifdef BQUAD_COMPILED
template detail::AnyMeasure detail::erase_measure(const Samples&);
#endif

}  // namespace bquad
