#pragma once

#include <algorithm>
#include <bquad/measures/box.hpp>
#include <cmath>
#include <stdexcept>
#include <vector>

namespace bquad {
namespace detail {

BQUAD_INLINE Box checked_box(const Numbers& lower, const Numbers& upper) {
  const Index dimension = std::max(lower.values().size(), upper.values().size());
  Box box{broadcast("lower", require_each("lower", lower, require_finite), dimension),
          broadcast("upper", require_each("upper", upper, require_finite), dimension)};
  for (Index axis = 0; axis < dimension; ++axis) {
    require(box.lower[axis] < box.upper[axis], "on axis ", axis, " lower is ", box.lower[axis],
            " and upper is ", box.upper[axis], ", but lower must be less than upper");
  }
  return box;
}

inline std::vector<Marginal> uniform_marginals(const Box& box) {
  std::vector<Marginal> marginals;
  for (Index axis = 0; axis < box.lower.size(); ++axis) {
    marginals.push_back(marginal::uniform(box.lower[axis], box.upper[axis]));
  }
  return marginals;
}

/// Throws if the product leaves the range of double, which a partial product may do harmlessly.
inline double volume(const Vector& widths) {
  double mantissa = 1;
  int exponent = 0;
  for (const double width : widths) {
    int gained = 0;
    mantissa = std::frexp(mantissa * width, &gained);
    exponent += gained;
  }
  const double total = std::ldexp(mantissa, exponent);
  require<std::range_error>(
      detail::is_normal(total), "the box's volume is about 1e",
      std::lround(exponent * std::log10(2.0)),
      ", outside the range of double; use a uniform measure, which gives the average");
  return total;
}

}  // namespace detail

BQUAD_INLINE Uniform::Uniform(const Numbers& lower, const Numbers& upper)
    : Independent(detail::uniform_marginals(detail::checked_box(lower, upper))) {}

BQUAD_INLINE Lebesgue::Lebesgue(const Numbers& lower, const Numbers& upper)
    : Uniform(lower, upper) {
  const Box box = detail::checked_box(lower, upper);
  volume_ = detail::volume(box.upper - box.lower);
}

#ifdef BQUAD_COMPILED
template detail::AnyMeasure detail::erase_measure(const Uniform&);
template detail::AnyMeasure detail::erase_measure(const Lebesgue&);
#endif

}  // namespace bquad
