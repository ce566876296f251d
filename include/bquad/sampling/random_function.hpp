#pragma once

#include <bquad/kernels/execution.hpp>
#include <bquad/measures/any_measure.hpp>

namespace bquad {

/// A sum of cosines with random frequencies: a draw that can be evaluated anywhere.
class RandomFunction {
 public:
  /// Phases are taken from `origin`, which should be near where the function will be used.
  RandomFunction(Matrix frequencies, double variance, Vector origin, Random& random);

  /// At each row of x.
  [[nodiscard]] Vector at(const detail::Points& x, const Execution& execution = {}) const;

  double operator()(const Vector& point) const;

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
