#pragma once

#include <bquad/measures/any_measure.hpp>
#include <utility>
#include <vector>

namespace bquad {

/// Two measures side by side and independent of each other, such as a `Region` and a depth.
class Joint {
 public:
  /// `first_axes` are the columns that the first measure serves, counting from 0; by default, the
  /// leading ones. The second serves the others, in order. Throws `std::invalid_argument` unless
  /// they are distinct columns, one for each of its inputs.
  template <QuantileMeasure First, QuantileMeasure Second>
  Joint(const First& first, const Second& second, std::vector<Index> first_axes = {})
      : erased_(joined(detail::erase_measure(first), detail::erase_measure(second),
                       std::move(first_axes))) {}

  [[nodiscard]] Index dimension() const { return erased_.dimension; }

  /// The product of the two masses.
  [[nodiscard]] double mass() const { return erased_.mass; }

  /// As for `QuantileMeasure`.
  [[nodiscard]] Vector from_unit_cube(const Vector& uniform) const;

  /// For the library's use.
  [[nodiscard]] const detail::AnyMeasure& erased() const { return erased_; }

 private:
  static detail::AnyMeasure joined(const detail::AnyMeasure& first,
                                   const detail::AnyMeasure& second, std::vector<Index> first_axes);

  detail::AnyMeasure erased_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/measures/joint.ipp>
#endif
