#pragma once

// Functions that come with gradients, or with cheaper versions of themselves.

#include <bquad/core/random.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <cmath>
#include <complex>
#include <vector>

#include "users.hpp"

namespace problems {

/// sin(w'x) + x_1 x_2 on the unit cube.
inline Problem sine_and_product() {
  const Vector weights = Eigen::Vector4d(2, 1.5, 1, 2.5);
  return {[=](const Vector& x) { return std::sin(weights.dot(x)) + x[0] * x[1]; }, unit_cube(4),
          unit_cube(4).characteristic(weights).imag() + 0.25};
}

/// The midpoint voltage of an output-transformerless push-pull circuit.
inline Problem otl_circuit() {
  const auto f = [](const Vector& x) {
    const double gain = x[5] * (x[4] + 9);
    const double base = 12 * x[1] / (x[0] + x[1]);
    return ((base + 0.74) * gain + 11.35 * x[2] + 0.74 * x[2] * gain / x[3]) / (gain + x[2]);
  };
  return {f, bquad::Uniform{{50, 25, 0.5, 1.2, 0.25, 50}, {150, 70, 3, 2.5, 1.2, 300}},
          5.434054096165};
}

/// Each input's interquartile range.
inline Vector input_widths(const bquad::Independent& measure) {
  const Vector ones = Vector::Ones(measure.dimension());
  return measure.from_unit_cube(0.75 * ones) - measure.from_unit_cube(0.25 * ones);
}

/// By differences of the fourth order, good to about 10 digits.
inline Matrix gradients(const Function& f, const Matrix& x, const Vector& widths) {
  Matrix slopes(x.rows(), x.cols());
  for (Index axis = 0; axis < x.cols(); ++axis) {
    const double step = 1e-4 * widths[axis];
    const auto across = [&](double distance) -> Vector {
      const Matrix move =
          distance * Vector::Unit(x.cols(), axis).transpose().replicate(x.rows(), 1);
      return values(f, x + move) - values(f, x - move);
    };
    slopes.col(axis) = (8 * across(step) - across(2 * step)) / (12 * step);
  }
  return slopes;
}

/// Cheap versions of a problem's function. Each differs from seed to seed.
class CheapModels {
 public:
  CheapModels(const Problem& problem, std::uint64_t seed)
      : f_(problem.f),
        middle_(problem.measure.from_unit_cube(Vector::Constant(problem.measure.dimension(), 0.5))),
        draws_(bquad::Random(seed, 97).normals(middle_.size(), 3)) {
    const Vector y = values(f_, points(problem.measure, 256, 0));
    sd_ = std::sqrt((y.array() - y.mean()).square().mean());
    draws_.array().colwise() /=
        input_widths(problem.measure).array() * std::sqrt(static_cast<double>(middle_.size()));
  }

  /// The function scaled, plus a linear trend with about a third of its sd.
  [[nodiscard]] Function trended() const {
    return [*this](const Vector& x) { return 0.8 * f_(x) + 0.5 * sd_ * (1 + along(0, x)); };
  }

  /// The same, plus a wave with about a tenth of its sd.
  [[nodiscard]] Function distorted() const {
    return [*this, g = trended()](const Vector& x) {
      return g(x) + 0.15 * sd_ * std::sin(1 + 2 * along(1, x));
    };
  }

  [[nodiscard]] Function unrelated() const {
    return [*this](const Vector& x) {
      return sd_ * (std::cos(1 + 2 * along(1, x)) + along(0, x) * along(2, x));
    };
  }

 private:
  [[nodiscard]] double along(Index direction, const Vector& x) const {
    return draws_.col(direction).dot(x - middle_);
  }

  Function f_;
  Vector middle_;
  Matrix draws_;
  double sd_ = 0;
};

}  // namespace problems
