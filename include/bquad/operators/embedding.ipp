#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/operators/embedding.hpp>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace bquad {

BQUAD_INLINE Vector Embedding::at(const detail::Points& x) const {
  detail::require_points("x", x, dimension_);
  Vector z = means_.at(x);
  if (z.size() > 0 && detail::largest_magnitude(z) < std::numeric_limits<double>::min()) {
    require_no_underflow();
  }
  for (double& value : z) {
    value = detail::is_normal(value) ? detail::times_mass(value, mass_) : value * mass_;
  }
  return z;
}

BQUAD_INLINE double Embedding::total() const {
  require_no_underflow();
  return detail::times_mass(means_.total(), mass_, 2);
}

BQUAD_INLINE double Embedding::error() const {
  return detail::times_mass(means_.error(), mass_, mass_ > 1 ? 2 : 1);
}

BQUAD_INLINE void Embedding::require_no_underflow() const {
  detail::require<std::range_error>(detail::is_normal(means_.total()),
                                    "the kernel means are outside the range of double; in ",
                                    dimension_, " dimensions the lengthscales must be longer");
}

}  // namespace bquad
