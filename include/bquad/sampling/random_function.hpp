#pragma once

#include <bquad/kernels/execution.hpp>
#include <bquad/measures/any_measure.hpp>

namespace bquad {

/// A sum of cosines with random frequencies: a draw that can be evaluated anywhere. `Rff` makes
/// one.
class RandomFunction {
 public:
  /// Draws an amplitude and a phase for each angular frequency, one in each row, so that the
  /// process has this `variance`. Phases are taken from `origin`, which should be near where the
  /// function will be used.
  RandomFunction(Matrix frequencies, double variance, Vector origin, Random& random);

  /// The value at each row of x, without noise. Throws `std::invalid_argument` if x has the wrong
  /// number of columns or is not finite.
  [[nodiscard]] Vector at(const detail::Points& x, const Execution& execution = {}) const;

  /// The value at one point, so that the draw can be passed to `integrate`.
  double operator()(const Vector& point) const;

  /// The exact integral, from the measure's characteristic function. Throws `Unsupported` if it has
  /// none, and `std::invalid_argument` if its dimension differs.
  template <Measure M>
  [[nodiscard]] double integral(const M& measure) const {
    static_assert(CharacteristicMeasure<M> || ProductMeasure<M>,
                  "bquad: the integral of a draw needs a measure with characteristic(); use "
                  "sample_with_integral");
    return integral_over(detail::erase_measure(measure));
  }

 private:
  [[nodiscard]] double integral_over(const detail::AnyMeasure& measure) const;

  Matrix frequencies_;
  Vector amplitudes_;
  Vector offsets_;  // in turns
  Vector origin_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/sampling/random_function.ipp>
#endif
