// The mean range of a projectile with drag, whose launch is uncertain. The library picks the runs.

#include <bquad/bquad.hpp>
#include <iostream>

namespace {

/// The inputs are the speed, the angle and the drag coefficient.
double simulate_range(const Eigen::VectorXd& input) {
  constexpr double step = 1e-3;
  Eigen::Vector2d position = Eigen::Vector2d::Zero();
  Eigen::Vector2d velocity = input[0] * Eigen::Vector2d(std::cos(input[1]), std::sin(input[1]));
  while (position.y() >= 0) {
    velocity += step * (Eigen::Vector2d(0, -9.81) - input[2] * velocity.norm() * velocity);
    position += step * velocity;
  }
  return position.x() - position.y() * velocity.x() / velocity.y();
}

}  // namespace

int main() {
  namespace marginal = bquad::marginal;
  const bquad::Independent launch{marginal::normal(50, 2), marginal::triangular(0.6, 0.7, 0.9),
                                  marginal::lognormal(-5, 0.2)};
  const auto range = bquad::integrate(simulate_range, launch,
                                      {.max_evaluations = 100, .relative_tolerance = 1e-3});
  std::cout << range.mean << " +- " << range.sd << " m, from " << range.n << " runs\n";
}
