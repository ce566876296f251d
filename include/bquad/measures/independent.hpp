#pragma once

#include <bquad/measures/measure.hpp>
#include <utility>
#include <vector>

namespace bquad {

/// Independent inputs, each with its own marginal.
class Independent {
 public:
  explicit Independent(std::vector<Marginal> marginals) : marginals_(std::move(marginals)) {
    detail::require(!marginals_.empty(), "marginals is empty, but must hold one for each axis");
  }

  Independent(std::initializer_list<Marginal> marginals) : Independent(std::vector(marginals)) {}

  [[nodiscard]] Index dimension() const { return std::ssize(marginals_); }
  [[nodiscard]] static bool factors() { return true; }
  [[nodiscard]] const Marginal& marginal(Index axis) const { return marginals_.at(axis); }

  [[nodiscard]] double density(const Vector& x) const {
    detail::require_size("x", x, dimension());
    double total = 1;
    for (Index axis = 0; axis < dimension() && total > 0; ++axis) {
      total *= marginals_[axis].density(x[axis]);
    }
    return total;
  }

  [[nodiscard]] Box support(double tail) const {
    Box box{Vector(dimension()), Vector(dimension())};
    for (Index axis = 0; axis < dimension(); ++axis) {
      const auto& law = detail::local_law(marginals_[axis]);
      const auto [lower, upper] = law.bulk(tail / static_cast<double>(dimension()));
      box.lower[axis] = law.location + lower;
      box.upper[axis] = law.location + upper;
    }
    return box;
  }

  [[nodiscard]] Vector from_unit_cube(Vector uniform) const {
    detail::require_size("uniform", uniform, dimension());
    for (Index axis = 0; axis < dimension(); ++axis) {
      uniform[axis] = marginals_[axis].quantile(uniform[axis]);
    }
    return uniform;
  }

  /// That of x - origin, if an origin is given.
  [[nodiscard]] std::complex<double> characteristic(const Vector& frequency,
                                                    const Vector& origin = {}) const {
    detail::require_size("frequency", frequency, dimension());
    std::complex<double> total = 1;
    double phase = 0;
    for (Index axis = 0; axis < dimension(); ++axis) {
      const auto& law = detail::local_law(marginals_[axis]);
      total *= law.characteristic(frequency[axis]);
      phase +=
          frequency[axis] * (origin.size() > axis ? law.location - origin[axis] : law.location);
    }
    return total * std::polar(1.0, phase);
  }

 private:
  std::vector<Marginal> marginals_;
};

}  // namespace bquad
