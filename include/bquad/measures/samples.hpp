#pragma once

#include <bquad/core/numbers.hpp>
#include <bquad/measures/measure.hpp>
#include <bquad/numerics/categorical.hpp>
#include <memory>

namespace bquad {

/// Weighted points, one in each row, such as an MCMC chain. The integral is over exactly these
/// points, so its error bar leaves out how far they are from the law that produced them.
class Samples {
 public:
  explicit Samples(Matrix points, const Numbers& weights = 1) {
    detail::require(points.size() > 0, "points is empty, but must hold at least one sample");
    detail::require_all_finite("points", points);
    Vector shares = detail::normalised_weights(weights, points.rows());
    detail::Categorical choice(shares);
    state_ = std::make_shared<const State>(
        State{std::move(points), std::move(shares), std::move(choice)});
  }

  [[nodiscard]] Index dimension() const { return points().cols(); }
  [[nodiscard]] const Matrix& points() const { return state_->points; }
  [[nodiscard]] const Vector& weights() const { return state_->weights; }

  [[nodiscard]] Vector from_unit_cube(Vector uniform) const {
    detail::require_size("uniform", uniform, dimension());
    return points().row(state_->choice.pick(uniform[0])).transpose();
  }

  /// That of x - origin, if an origin is given.
  [[nodiscard]] std::complex<double> characteristic(const Vector& frequency,
                                                    const Vector& origin = {}) const {
    detail::require_size("frequency", frequency, dimension());
    std::complex<double> total = 0;
    for (Index row = 0; row < points().rows(); ++row) {
      double phase = 0;
      for (Index axis = 0; axis < dimension(); ++axis) {
        phase +=
            frequency[axis] * (points()(row, axis) - (origin.size() > axis ? origin[axis] : 0));
      }
      total += std::polar(weights()[row], phase);
    }
    return total;
  }

 private:
  struct State {
    Matrix points;
    Vector weights;
    detail::Categorical choice;
  };
  std::shared_ptr<const State> state_;
};

}  // namespace bquad
