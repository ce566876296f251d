// Needs no: fftw3.h sobol models/ operators/ lanczos eigensystem measures/gaussian boost/

#include <bquad/kernels/radial.hpp>
#include <bquad/sampling/rff.hpp>
#include <bquad/sampling/sample.hpp>
#include <iostream>

int main() {
  const Eigen::MatrixXd x = bquad::Random(1).uniforms(64, 2);
  std::cout << bquad::sample(bquad::Rbf{1}, x, {.noise_variance = 0.01}, bquad::Rff{}).y[0] << '\n';
  return 0;
}
