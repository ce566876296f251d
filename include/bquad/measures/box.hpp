#pragma once

#include <bquad/core/numbers.hpp>
#include <bquad/measures/any_measure.hpp>
#include <bquad/measures/independent.hpp>

namespace bquad {
namespace detail {

Box checked_box(const Numbers& lower, const Numbers& upper);

}  // namespace detail

/// The uniform distribution on a box: the integral is an average.
class Uniform : public Independent {
 public:
  /// Each bound has a value for every axis, or one for all; the longer sets the dimension. Throws
  /// `std::invalid_argument` unless they are finite, with lower < upper on every axis.
  Uniform(const Numbers& lower, const Numbers& upper);
};

/// Volume on a box: the integral is a plain one, the average times the volume.
class Lebesgue : public Uniform {
 public:
  /// Takes its bounds as `Uniform` does. Throws `std::range_error` if the volume is outside the
  /// range of double.
  Lebesgue(const Numbers& lower, const Numbers& upper);

  /// The box's volume.
  [[nodiscard]] double mass() const { return volume_; }

 private:
  double volume_;
};

#ifdef BQUAD_COMPILED
extern template detail::AnyMeasure detail::erase_measure(const Uniform&);
extern template detail::AnyMeasure detail::erase_measure(const Lebesgue&);
#endif

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/measures/box.ipp>
#endif
