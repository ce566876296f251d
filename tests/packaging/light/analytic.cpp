// Needs no: fftw3.h nufft low_rank/ sampling/ monte_carlo separable automatic axiswise
// Needs no: measures/region measures/samples measures/copula kernels/erased/unordered boost/math
// Emits no: BoundedBfgs SearchSpace gram_gradient invert_factor radial_gradient
// Emits no: rbf_spectrum matern_box brownian correlated_means graded_line_means

#include <bquad/estimator.hpp>
#include <bquad/kernels/radial.hpp>
#include <bquad/measures/box.hpp>
#include <bquad/operators/analytic.hpp>
#include <iostream>

int main() {
  const Eigen::MatrixXd x = bquad::Random(1).uniforms(64, 2);
  const Eigen::VectorXd y = x.col(0);
  const bquad::Estimator estimator{bquad::Rbf{1}, bquad::Uniform{0, {1, 1}}, bquad::Analytic{}};
  std::cout << estimator.condition(x, y, {.noise_variance = 1e-8}).estimate().mean << '\n';
  return 0;
}
