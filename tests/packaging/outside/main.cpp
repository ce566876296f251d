// With own_types.cpp, a user's program of two files, which packaging.sh builds in every way.

#include <bquad/bquad.hpp>
#include <cmath>

double mean_by_own_types();

int main() {
  const bquad::Uniform square{{0, 0}, {1, 1}};
  const Eigen::MatrixXd x = bquad::sobol_design(square, 16);
  const double mean = bquad::integrate(x, x.rowwise().sum(), square).mean;
  return std::abs(mean - 1) < 1e-6 && std::abs(mean_by_own_types() - 1.0 / 3) < 1e-3 ? 0 : 1;
}
