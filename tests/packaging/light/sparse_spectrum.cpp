// Needs no: nystrom equispaced accumulator sampling/ measures/copula boost/math measures/region
// Emits no: BoundedBfgs SearchSpace gram_gradient invert_factor radial_gradient
// Emits no: region_masses correlated_means graded_line_means

#include <bquad/estimator.hpp>
#include <bquad/kernels/radial.hpp>
#include <bquad/measures/box.hpp>
#include <bquad/models/low_rank/sparse_spectrum.hpp>
#include <iostream>

int main() {
  const Eigen::MatrixXd x = bquad::Random(1).uniforms(64, 2);
  const Eigen::VectorXd y = x.col(0);
  const bquad::Estimator estimator{bquad::Rbf{1}, bquad::Uniform{0, {1, 1}},
                                   bquad::SparseSpectrum{}};
  std::cout << estimator.condition(x, y, {.noise_variance = 1e-8}).estimate().mean << '\n';
  return 0;
}
