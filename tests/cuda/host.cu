// A user's CUDA file, with a kernel of its own and with bquad in its host code.

#include <bquad/bquad.hpp>

__global__ void square_each(double* values) { values[threadIdx.x] *= values[threadIdx.x]; }

int main() {
  const bquad::Uniform square{{0, 0}, {1, 1}};
  const Eigen::MatrixXd x = bquad::sobol_design(square, 16);
  const double mean = bquad::integrate(x, x.rowwise().sum(), square).mean;
  const double total =
      bquad::embed(bquad::Rbf{1} + bquad::Constant{1}, bquad::Gaussian{0, 1}).total();
  return std::abs(mean - 1) < 1e-9 && std::abs(total - 1 - 1 / std::sqrt(3.0)) < 1e-12 ? 0 : 1;
}
