#pragma once

#include <algorithm>
#include <bquad/core/shared.hpp>
#include <bquad/measures/any_measure.hpp>
#include <stdexcept>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE bool AnyMeasure::has_normalised_density() const {
  return factors() || gaussian || region || !components.empty();
}

BQUAD_INLINE const Marginal* AnyMeasure::marginal(Index axis) const {
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const std::vector<Index>& axes = part_axes[part];
    if (const auto found = std::find(axes.begin(), axes.end(), axis); found != axes.end()) {
      return parts[part].marginal(found - axes.begin());
    }
  }
  const std::vector<Marginal>& known = copula ? copula->marginals : marginals;
  return known.empty() ? nullptr : &known[axis];
}

BQUAD_INLINE std::vector<Index> AnyMeasure::categorical_axes() const {
  std::vector<Index> axes;
  for (Index axis = 0; axis < dimension; ++axis) {
    if (const Marginal* law = marginal(axis);
        law != nullptr && local_law(*law).family == LocalLaw::Family::categorical) {
      axes.push_back(axis);
    }
  }
  return axes;
}

BQUAD_INLINE void AnyMeasure::set_unit_cube_map(Closure<Vector(const Vector&)> map) {
  from_unit_cube = [map = std::move(map)](const Vector& uniform) {
    return checked_sample(map(uniform), uniform.size());
  };
  sample = [checked = from_unit_cube, count = dimension](Random& random) {
    return checked(random.uniforms(count));
  };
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

BQUAD_INLINE Box checked_support(Box box, Index dimension) {
  bool is_sound = box.lower.size() == dimension && box.upper.size() == dimension;
  for (Index axis = 0; is_sound && axis < dimension; ++axis) {
    is_sound = is_finite(box.upper[axis] - box.lower[axis]) && box.upper[axis] > box.lower[axis];
  }
  require(is_sound,
          "the measure's support must be a finite box with lower < upper on each of its axes");
  return box;
}

BQUAD_INLINE void run_for(const AnyMeasure& measure, const Tasks& tasks) {
  if (tasks.size() > 1 && measure.is_safe_in_threads()) {
    run_together(tasks);
  } else {
    with_threads_at_hand([&] { run_in_turn(tasks); });
  }
}

BQUAD_INLINE AnyMeasure axis_measure(const AnyMeasure& measure, Index axis) {
  return erase_measure(Independent{measure.marginals[axis]});
}

BQUAD_INLINE double times_mass(double value, double mass, int power) {
  const double scaled = power == 1 ? value * mass : value * mass * mass;
  require<std::range_error>(is_finite(scaled) && (scaled != 0 || value == 0), value,
                            " times the measure's volume, ", mass, power == 1 ? "," : ", squared,",
                            " is outside the range of double; rescale, or use a uniform measure");
  return scaled;
}

#ifdef BQUAD_COMPILED
template AnyMeasure erase_measure(const Independent&);
#endif

}  // namespace bquad::detail
