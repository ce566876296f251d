#include <bquad/bquad.hpp>
#include <iostream>

int main() {
  const bquad::Uniform square{{0, 0}, {1, 1}};
  const Eigen::MatrixXd x = bquad::sobol_design(square, 64);  // or any points you have
  const Eigen::VectorXd y = (3 * x.col(0)).array().sin() + x.col(1).array().square();

  const bquad::Estimate e = bquad::integrate(x, y, square);
  std::cout << e.mean << " +- " << e.sd << '\n';  // the truth is 0.99666417
}
