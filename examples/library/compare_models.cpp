// Does the signal decay to zero, or to a floor? The evidence weighs fit against complexity.

#include <bquad/bquad.hpp>
#include <iostream>

int main() {
  constexpr double noise_sd = 0.05;
  const Eigen::ArrayXd times = Eigen::ArrayXd::LinSpaced(30, 0, 4);
  const Eigen::ArrayXd signal =
      2 * (-1.3 * times).exp() + 0.1 + noise_sd * bquad::Random(1).normals(30).array();

  // The parameters are the amplitude, the rate and, if there is a third, the floor.
  const auto log_likelihood = [&](const Eigen::VectorXd& p) {
    const Eigen::ArrayXd misfit =
        (signal - p[0] * (-p[1] * times).exp() - (p.size() > 2 ? p[2] : 0)) / noise_sd;
    return -misfit.square().sum() / 2 - 30 * std::log(noise_sd * std::sqrt(2 * std::numbers::pi));
  };
  const bquad::Marginal positive = bquad::marginal::lognormal(0, 0.7);
  const auto to_zero = bquad::log_evidence(log_likelihood, bquad::Independent{positive, positive});
  const auto to_floor = bquad::log_evidence(
      log_likelihood, bquad::Independent{positive, positive, bquad::marginal::normal(0, 0.5)},
      {.max_evaluations = 150});
  std::cout << to_floor.mean - to_zero.mean << " +- " << std::hypot(to_floor.sd, to_zero.sd)
            << " is the log Bayes factor for a floor\n";
}
