#pragma once

#include <bquad/measures/independent.hpp>
#include <bquad/measures/measure.hpp>

namespace bquad {

BQUAD_INLINE Independent::Independent(std::vector<Marginal> marginals)
    : marginals_(std::move(marginals)) {
  detail::require(!marginals_.empty(), "marginals is empty, but must hold one for each axis");
}

BQUAD_INLINE Independent::Independent(std::initializer_list<Marginal> marginals)
    : Independent(std::vector(marginals)) {}

BQUAD_INLINE const Marginal& Independent::marginal(Index axis) const { return marginals_.at(axis); }

BQUAD_INLINE double Independent::density(const Vector& x) const {
  detail::require_size("x", x, dimension());
  double total = 1;
  for (Index axis = 0; axis < dimension() && total > 0; ++axis) {
    total *= marginals_[axis].density(x[axis]);
  }
  return total;
}

BQUAD_INLINE Box Independent::support(double tail) const {
  Box box{Vector(dimension()), Vector(dimension())};
  for (Index axis = 0; axis < dimension(); ++axis) {
    const auto& law = detail::local_law(marginals_[axis]);
    const auto [lower, upper] = law.bulk(tail / static_cast<double>(dimension()));
    box.lower[axis] = law.location + lower;
    box.upper[axis] = law.location + upper;
  }
  return box;
}

BQUAD_INLINE Vector Independent::from_unit_cube(Vector uniform) const {
  detail::require_size("uniform", uniform, dimension());
  for (Index axis = 0; axis < dimension(); ++axis) {
    uniform[axis] = marginals_[axis].quantile(uniform[axis]);
  }
  return uniform;
}

BQUAD_INLINE std::complex<double> Independent::characteristic(const Vector& frequency,
                                                              const Vector& origin) const {
  detail::require_size("frequency", frequency, dimension());
  std::complex<double> total = 1;
  double phase = 0;
  for (Index axis = 0; axis < dimension(); ++axis) {
    const auto& law = detail::local_law(marginals_[axis]);
    total *= law.characteristic(frequency[axis]);
    phase += frequency[axis] * (origin.size() > axis ? law.location - origin[axis] : law.location);
  }
  return total * std::polar(1.0, phase);
}

}  // namespace bquad
