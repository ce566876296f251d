// A kernel and a measure of your own. Neither has a closed form or a sampler, so FFBQ serves them.

#include <bquad/bquad.hpp>
#include <iostream>

int main() {
  // Any even, positive definite function of the lag. The fit finds its lengthscales.
  const bquad::Stationary inverse_multiquadric{
      [](const Eigen::VectorXd& lag) { return 1 / std::sqrt(1 + lag.squaredNorm()); }};

  // Any density on a box, normalised or not: here a ring.
  const bquad::Density ring{
      [](const Eigen::VectorXd& x) { return std::exp(-8 * std::pow(x.squaredNorm() - 1, 2)); },
      {-2, -2},
      {2, 2}};

  const Eigen::MatrixXd x = bquad::sobol_design(ring, 64);
  const Eigen::VectorXd y = x.col(0).array().square() + x.col(1).array().sin();
  const auto fitted = bquad::Estimator{inverse_multiquadric, ring, bquad::Fft{}}.fit(x, y);
  std::cout << fitted.estimate().mean << " +- " << fitted.estimate().sd
            << '\n';  // the truth is 0.50001673
}
