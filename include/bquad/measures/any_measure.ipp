#pragma once

#include <bquad/measures/any_measure.hpp>
#include <stdexcept>

namespace bquad::detail {

BQUAD_INLINE bool AnyMeasure::has_normalised_density() const {
  return factors() || gaussian || !components.empty();
}

BQUAD_INLINE std::string point_text(const Vector& x) {
  std::string list;
  for (const double value : x) {
    list += text(list.empty() ? "(" : ", ", value);
  }
  return list + ")";
}

BQUAD_INLINE Vector checked_sample(Vector point, Index dimension) {
  require(point.size() == dimension && all_finite(point), "the measure must give samples of ",
          dimension, " finite numbers");
  return point;
}

BQUAD_INLINE AnyMeasure axis_measure(const AnyMeasure& measure, Index axis) {
  return erase_measure(Independent{measure.marginals[axis]});
}

BQUAD_INLINE double times_mass(double value, double mass, int power) {
  const double scaled = power == 1 ? value * mass : value * mass * mass;
  require<std::range_error>(is_finite(scaled) && (scaled != 0 || value == 0), value,
                            " times the measure's volume, ", mass, power == 1 ? "," : ", squared,",
                            " is outside the range of double; rescale, or use Uniform");
  return scaled;
}

#ifdef BQUAD_COMPILED
template AnyMeasure erase_measure(const Independent&);
template AnyMeasure erase_measure(const Uniform&);
template AnyMeasure erase_measure(const Lebesgue&);
template AnyMeasure erase_measure(const Gaussian&);
template AnyMeasure erase_measure(const Samples&);
#endif

}  // namespace bquad::detail
