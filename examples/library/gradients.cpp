// The mean voltage of a charging capacitor, from 10 runs that also give their derivatives.

#include <bquad/bquad.hpp>
#include <cmath>
#include <iostream>

int main() {
  // The supply in volts, the resistance in ohms and the capacitance in farads.
  const bquad::Uniform parts{{4.5, 500, 0.5e-6}, {5.5, 1500, 1.5e-6}};
  constexpr double time = 1e-3;

  const Eigen::MatrixXd x = bquad::sobol_design(parts, 10);
  Eigen::VectorXd y(x.rows());
  Eigen::MatrixXd gradients(x.rows(), 3);
  for (Eigen::Index run = 0; run < x.rows(); ++run) {
    const double periods = time / (x(run, 1) * x(run, 2));
    const double shortfall = x(run, 0) * std::exp(-periods);
    y[run] = x(run, 0) - shortfall;
    gradients.row(run) << y[run] / x(run, 0), -shortfall * periods / x(run, 1),
        -shortfall * periods / x(run, 2);
  }

  const bquad::Estimate with = bquad::integrate(x, y, parts, {.gradients = gradients});
  const bquad::Estimate without = bquad::integrate(x, y, parts);
  std::cout << with.mean << " +- " << with.sd << " V, or from the values alone " << without.mean
            << " +- " << without.sd << " V\n";
}
